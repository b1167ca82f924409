import type { TestOutcome } from "../contracts/catalogue.ts";
import type { Environment } from "../contracts/common.ts";

// SEAM (lead): what the person does to a connector from the CLI or the UI.
export class Operator {
  /** With `launch`, the server starts as it would through `stdio --connector` in that folder and environment. */
  async test(_id: string, _launch?: { readonly cwd: string; readonly env: Environment }): Promise<TestOutcome> {
    throw new Error("seam");
  }
}
