import type { TestOutcome } from "../contracts/catalogue.ts";
import type { Problem } from "../contracts/common.ts";
import { type ErrorCode, HushportError } from "../contracts/errors.ts";
import { counted } from "./terminal.ts";

export const failureOf = ({ code, message }: Problem): HushportError => new HushportError(code as ErrorCode, message);

export const describeTest = (id: string, outcome: TestOutcome): string =>
  outcome.ok ? `${id} works: ${counted(outcome.toolCount, "tool")}.` : "";
