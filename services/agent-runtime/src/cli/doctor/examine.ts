import { asHushportError } from "../../contracts/errors.ts";
import type { Finding, RuntimeStatus } from "../../contracts/runtime.ts";
import { choosePort } from "../../control/port.ts";
import { versionNotice } from "../../control/version-notice.ts";
import { checkManaged, describeManaged } from "../../managed/check-managed.ts";
import { checkSetups } from "../../moving/check-setups.ts";
import { resolvePaths } from "../../storage/paths.ts";
import type { Cli } from "../context.ts";
import { checkChangedTools, checkConnectors } from "./check-connectors.ts";
import { checkFiles } from "./check-files.ts";
import { checkPath } from "./check-path.ts";

function checkRuntime(cli: Cli, { url, pid, version }: RuntimeStatus): Finding[] {
  const notice = versionNotice(version);
  const wanted = cli.remote || !cli.env.HUSHPORT_PORT ? 0 : choosePort(cli.env);
  return [
    { level: notice ? "warning" : "ok", subject: "runtime", message: notice ?? `Version ${version}, pid ${pid}.` },
    wanted === 0 || url.endsWith(`:${wanted}`)
      ? { level: "ok", subject: "port", message: `Listening at ${url}.` }
      : { level: "warning", subject: "port", message: `Listening at ${url}, though HUSHPORT_PORT is ${wanted}.` },
  ];
}

function cannotStart(thrown: unknown): Finding {
  const { code, message } = asHushportError(thrown);
  if (code === "usage") throw thrown;
  return { level: "problem", subject: code === "port-in-use" ? "port" : "runtime", message };
}

export async function examine(cli: Cli): Promise<Finding[]> {
  const status = await cli.api("GET /api/agent/status", {}).catch(cannotStart);
  const isUp = "url" in status;
  const findings = isUp ? checkRuntime(cli, status) : [status];
  if (!cli.remote) findings.push(...(await checkFiles(resolvePaths(cli.env))));
  const list = async () => (isUp ? (await cli.api("GET /api/agent/connectors", {})).connectors : undefined);
  findings.push(...(await checkConnectors(cli, (await list()) ?? [])));
  const tested = await list();
  findings.push(...checkChangedTools(tested ?? []));
  if (cli.remote) findings.push(...describeManaged(tested ?? []));
  else {
    if (tested) findings.push(...checkPath(cli.env, tested));
    findings.push(...(await checkManaged(cli.env, tested)), ...(await checkSetups(cli.env, tested)));
  }
  const isNews = ({ level, message }: Finding): boolean => isUp || level === "ok" || message !== status.message;
  return findings.filter((finding) => finding === status || isNews(finding));
}
