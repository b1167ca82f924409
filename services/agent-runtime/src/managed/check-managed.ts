import type { ConnectorView } from "../connector-contract.ts";
import type { Environment } from "../contracts/common.ts";
import { asHushportError } from "../contracts/errors.ts";
import type { Finding } from "../contracts/runtime.ts";
import { resolvePaths } from "../storage/paths.ts";
import { readDeclarations, type TokenNeed } from "./declarations.ts";
import { readLastStart } from "./last-start.ts";
import { resolveAgents } from "./managed-agents.ts";
import { variableSource } from "./references.ts";
import { TokenResolver } from "./token-resolver.ts";

const finding = (level: Finding["level"], subject: string, message: string): Finding => ({ level, subject, message });

/** What the runtime reports of its managed connectors. It reads no file, so it serves under --url too. */
export function describeManaged(connectors: readonly ConnectorView[]): Finding[] {
  return connectors.flatMap(({ id, managed }) => {
    if (!managed) return [];
    const sources = managed.tokenSources.length > 0 ? `; token from ${managed.tokenSources.join(", ")}` : "";
    const origin = finding("ok", id, `Declared in ${managed.declaredIn}${sources}.`);
    const shadow = "It takes the place of a user connector of the same id, which is kept but not used.";
    return managed.shadowsUserConnector ? [origin, finding("warning", id, shadow)] : [origin];
  });
}

function variablesLacking(
  env: Environment,
  subject: string,
  needs: readonly TokenNeed[],
  isUsed: (variable: string) => boolean,
): Finding[] {
  const fix = "To use it, run `hushport restart` from this shell, or give it to the service that runs `hushport serve`";
  return needs.flatMap(({ variable }) =>
    variable && env[variable] && !isUsed(variable)
      ? finding("warning", subject, `This shell has ${variable}, which the running runtime lacks. ${fix}.`)
      : [],
  );
}

async function checkFiles(env: Environment, connectors: readonly ConnectorView[] | undefined): Promise<Finding[]> {
  const paths = resolvePaths(env);
  const start = await readLastStart(paths);
  const declared = await readDeclarations(paths, start);
  const resolver = await TokenResolver.open(env, declared, start);
  const findings = declared.warnings.map((message) => finding("warning", "settings.yaml", message));
  if (resolver.brokenFile) findings.push(finding("problem", "auth.yaml", resolver.brokenFile.message));
  if (!connectors) return findings;

  const running = new Map(connectors.map(({ id, managed }) => [id, managed?.tokenSources]));
  for (const { name, needs } of declared.servers) {
    const sources = running.get(name);
    if (sources) findings.push(...variablesLacking(env, name, needs, (used) => sources.includes(variableSource(used))));
    else findings.push(finding("warning", name, "It was declared after the runtime started. Run `hushport restart`."));
  }
  const hasWon = (variable = ""): boolean => start.won.includes(variable);
  for (const { name, needs } of declared.agents)
    findings.push(...variablesLacking(env, `agent ${name}`, needs, hasWon));
  const visibleHere = declared.agents.filter(({ needs }) =>
    needs.every(({ variable = "" }) => !hasWon(variable) || env[variable] !== undefined),
  );
  for (const { agent, failure } of resolveAgents(visibleHere, resolver)) {
    if (failure) findings.push(finding("problem", `agent ${agent.name}`, failure.message));
  }
  return findings;
}

/** For `doctor`, in the CLI's process. `connectors` is undefined when the runtime could not start. */
export async function checkManaged(
  env: Environment,
  connectors: readonly ConnectorView[] | undefined,
): Promise<Finding[]> {
  const unreadable = (error: unknown) => [finding("problem", "settings", asHushportError(error).message)];
  return [...describeManaged(connectors ?? []), ...(await checkFiles(env, connectors).catch(unreadable))];
}
