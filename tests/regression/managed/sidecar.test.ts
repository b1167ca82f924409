import { expect, test } from "bun:test";
import { chmodSync, mkdirSync, readdirSync, renameSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { overHttp } from "../support/clients.ts";
import { Hushport } from "../support/hushport.ts";
import { server, servers, startUpstream, succeeds, tokens } from "./support.ts";

/** Lays out or updates a volume as the kubelet does. */
function mount(folder: string, version: number, name: string, text: string, mode: number) {
  mkdirSync(join(folder, `..v${version}`), { recursive: true });
  writeFileSync(join(folder, `..v${version}`, name), text);
  chmodSync(join(folder, `..v${version}`, name), mode);
  symlinkSync(`..v${version}`, join(folder, "..data_tmp"));
  renameSync(join(folder, "..data_tmp"), join(folder, "..data"));
  if (version === 1) symlinkSync(`..data/${name}`, join(folder, name));
}

test.if(process.platform === "linux")("a sidecar serves from mounted volumes, is probed, and rotates", async () => {
  using upstream = await startUpstream();
  await using hushport = new Hushport();
  const [config, secret] = [join(hushport.userHome, "xdg/hushport"), join(hushport.userHome, "secret")];
  Object.assign(hushport.env, {
    HUSHPORT_HOME: undefined,
    XDG_CONFIG_HOME: join(hushport.userHome, "xdg"),
    XDG_DATA_HOME: hushport.userHome,
  });
  const secretMode = process.getuid() === 0 ? 0o440 : 0o400;
  const agents = "agents:\n  - name: reviewer\n    token_ref: reviewer\n";
  mount(config, 1, "settings.yaml", servers(server("a", "token_ref: a", `${upstream.url}/a`)) + agents, 0o644);
  mount(secret, 1, "auth.yaml", tokens({ a: "first", reviewer: "agent-token" }), secretMode);
  for (const folder of [config, secret]) chmodSync(folder, 0o3777);

  expect((await hushport.run(["status"])).code).toBe(1);
  const { child } = await hushport.serve(["--api-key-file", join(secret, "auth.yaml")]);
  await succeeds(hushport, ["status"]);
  await succeeds(hushport, ["doctor"]);
  async function headersOfACall() {
    await upstream.requests();
    await using agent = await overHttp(`${hushport.url}/mcp`, "agent-token");
    await agent.callTool({ name: "a__whoami" });
    return (await upstream.headers()).a;
  }

  mount(secret, 2, "auth.yaml", tokens({ a: "second", reviewer: "agent-token" }), secretMode);
  expect(await headersOfACall()).toEqual(["Bearer first"]);
  await succeeds(hushport, ["restart"]);
  expect(await headersOfACall()).toEqual(["Bearer second"]);

  mount(config, 2, "settings.yaml", "mcp: [", 0o644);
  expect((await hushport.run(["restart"])).code).toBe(1);
  expect(await headersOfACall()).toEqual(["Bearer second"]);
  expect(hushport.runtime.pid).toBe(child.pid);
  expect(readdirSync(config).sort()).toEqual(["..data", "..v1", "..v2", "settings.yaml"]);
});
