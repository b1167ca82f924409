import { EventEmitter } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** What a service is opened with: a temporary folder, and the events. */
export function serviceHome() {
  const data = mkdtempSync(join(tmpdir(), "hushport-"));
  const paths = { userHome: data, config: data, data };
  return { data, paths, events: new EventEmitter(), [Symbol.dispose]: () => rmSync(data, { recursive: true }) };
}
