import { mayUseWhole } from "../../agents/access.ts";
import type { Problem } from "../../contracts/common.ts";
import { asHushportError } from "../../contracts/errors.ts";
import type { Runtime } from "../../runtime.ts";
import { childEnvironment } from "../../upstream/stdio/child-environment.ts";
import type { Caller } from "../caller.ts";
import { whyDisabled } from "../import/import-servers.ts";
import type { Match } from "../import/plan-import.ts";

const TESTS_AT_ONCE = 4;

export interface Trial {
  readonly as: string;
  readonly caller: Caller;
  readonly merge: boolean;
  readonly dryRun: boolean;
}

function obstacle(runtime: Runtime, match: Match, as: string): Problem | undefined {
  const { connector, draft } = match;
  const disabled = draft.caution ?? whyDisabled(match);
  if (disabled) return { code: "disabled", message: disabled };
  const agent = runtime.agents.find(as);
  if (!agent || mayUseWhole({ ...agent, own: [] }, connector)) return undefined;
  return {
    code: "forbidden",
    message: `The agent ${as} may not use all of ${connector.id}. See \`hushport agent set\`.`,
  };
}

async function failure(runtime: Runtime, { connector }: Match, { caller, merge }: Trial): Promise<Problem | undefined> {
  const { id, project, passEnv = [] } = connector;
  const env = childEnvironment(
    { from: caller.env, all: !merge || project !== undefined, passEnv },
    {},
    process.platform,
  );
  try {
    const outcome = await runtime.operator.test(id, { cwd: project ?? caller.cwd, env });
    return outcome.ok ? undefined : outcome.error;
  } catch (error) {
    return asHushportError(error).toJSON();
  }
}

/** By connector id, why its entries cannot move. A dry run starts no server. */
export async function tryMoves(
  runtime: Runtime,
  matches: readonly Match[],
  trial: Trial,
): Promise<Map<string, Problem>> {
  const problems = new Map<string, Problem>();
  const waiting = matches.values();
  async function work(): Promise<void> {
    for (const match of waiting) {
      const problem =
        obstacle(runtime, match, trial.as) ?? (trial.dryRun ? undefined : await failure(runtime, match, trial));
      if (problem) problems.set(match.connector.id, problem);
    }
  }
  await Promise.all(Array.from({ length: TESTS_AT_ONCE }, work));
  return problems;
}
