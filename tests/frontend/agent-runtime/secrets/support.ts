import { EventEmitter } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ConnectorsService } from "@hushport/agent-runtime/connectors-service";
import { viewOf } from "@hushport/agent-runtime/secrets/connector-view";
import { declare, seal } from "@hushport/agent-runtime/secrets/declaration";
import { Scrubber } from "@hushport/agent-runtime/secrets/scrubber";

export const stdio = (fields = {}) => ({ id: "db", transport: "stdio", command: "server", ...fields });
export const http = (fields = {}) => ({ id: "docs", transport: "http", url: "https://docs.example/mcp", ...fields });
export const connectorOf = (input) => seal(declare(input));
export const view = (connector) => viewOf(connector, { auth: "none", status: { state: "idle" }, changedTools: 0 });

export const scrubberOf = (...inputs) => {
  const connectors = inputs.map(connectorOf);
  return new Scrubber({ connectors: () => connectors, tokens: () => [] });
};

export const failureOf = (attempt: () => unknown) =>
  (async () => attempt())().then(
    () => Promise.reject(new Error("It did not fail")),
    (error) => error,
  );

export function temporaryHome(content?: unknown) {
  const data = mkdtempSync(join(tmpdir(), "hushport-"));
  const file = join(data, "connectors.json");
  if (content !== undefined) writeFileSync(file, typeof content === "string" ? content : JSON.stringify(content));
  const changes: string[] = [];
  const events = new EventEmitter().on("connector", (id) => changes.push(id));
  return {
    data,
    file,
    changes,
    text: () => readFileSync(file, "utf8"),
    stored: () => JSON.parse(readFileSync(file, "utf8")).connectors,
    open: (managed = []) => ConnectorsService.open({ data, config: data, userHome: data }, events, managed),
    [Symbol.dispose]: () => rmSync(data, { recursive: true, force: true }),
  };
}
