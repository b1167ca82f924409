import { expect, test } from "bun:test";
import { join } from "node:path";
import { overBridge, overHttp, textOf } from "../support/clients.ts";
import { Hushport } from "../support/hushport.ts";
import { filesHolding, server, servers, startUpstream, succeeds, tokens, write } from "./support.ts";

test("each source's token reaches its server by every way in, also after a reconnect, and nothing else", async () => {
  using upstream = await startUpstream();
  await using hushport = new Hushport();
  const entries = {
    file: "token_ref: file",
    variable: "token_ref: variable",
    old: "token_env: HUSHPORT_OLD",
    flag: "token_ref: file",
    anonymous: "token_ref: file",
  };
  const declared = Object.entries(entries).map(([name, bearer]) => server(name, bearer, `${upstream.url}/${name}`));
  write(hushport, "settings.yaml", servers(...declared));
  const authFile = write(hushport, "auth.yaml", tokens({ file: "hush  file ä€", variable: "hush-loser" }));
  const env = { HUSHPORT_MCP_TOKEN_VARIABLE: "hush-variable", HUSHPORT_OLD: "hush-old", MCP_FLAG_TOKEN: "hush-flag" };
  const flags = ["flag", "anonymous"].flatMap((name) => ["--mcp-server", `${name}=${upstream.url}/${name}`]);
  const served = await hushport.serve(flags, { env });
  await using agent = await overHttp(`${hushport.url}/mcp`, await hushport.agentToken());

  const misleading = { env: { HUSHPORT_MCP_TOKEN_FILE: "hush-shell", MCP_ANONYMOUS_TOKEN: "hush-shell" } };
  const ways = [
    (id) => succeeds(hushport, ["call", `${id}.whoami`], misleading),
    async (id) => (await hushport.api("POST", "connectors/call", { id, tool: "whoami", args: {} })).text,
    async (id) => textOf(await agent.callTool({ name: `${id}__whoami` })),
  ];
  const outputs = [];
  for (const call of [...ways, ...ways]) {
    for (const id of Object.keys(entries)) outputs.push(await call(id));
    expect(await upstream.headers()).toEqual({
      file: ["Bearer hush  file ä€"],
      variable: ["Bearer hush-variable"],
      old: ["Bearer hush-old"],
      flag: ["Bearer hush-flag"],
      anonymous: [null],
    });
    await upstream.forget();
  }
  for (const output of outputs) expect(output).toContain("You sent ");
  expect(served.output.stderr.match(/deprecated/g)).toHaveLength(1);

  for (const command of ["list", "doctor", "logs", "activity", "tools"]) {
    outputs.push(JSON.stringify([await hushport.run([command]), await hushport.run([command, "--json"])]));
  }
  await hushport.run(["stop"]);
  expect(JSON.stringify([outputs, served.output])).not.toMatch(/hush[- ]/);
  expect([filesHolding(hushport, "hush-"), filesHolding(hushport, "hush ")]).toEqual([[authFile], [authFile]]);
});

test("token_refs are used in turn, request by request", async () => {
  using upstream = await startUpstream();
  await using hushport = new Hushport();
  write(hushport, "settings.yaml", servers(server("pool", "token_refs: [a, b, c]", upstream.url)));
  write(hushport, "auth.yaml", tokens({ a: "token-a", b: "token-b", c: "token-c" }));
  await succeeds(hushport, ["call", "pool.whoami"]);
  await upstream.requests();
  for (let count = 0; count < 6; count++) await hushport.api("POST", "connectors/call", { id: "pool", tool: "whoami" });
  const sent = (await upstream.requests()).map(({ authorization }) => authorization.at(-1)).join("");
  expect(sent).toHaveLength(6);
  expect("abcabcabc").toContain(sent);
});

test("with no usable token no request goes out, not even to sign in, and other connectors carry on", async () => {
  using upstream = await startUpstream();
  await using hushport = new Hushport({ HUSHPORT_MCP_TOKEN_GOOD: "good-token", HUSHPORT_MCP_TOKEN_BLANK: "" });
  const codes = { blank: "secret-unavailable", Bad: "invalid-reference", filed: "broken-source" };
  const entries = [...Object.keys(codes), "good"].map((ref) =>
    server(ref.toLowerCase(), `token_ref: ${ref}`, `${upstream.url}/${ref}`),
  );
  write(hushport, "settings.yaml", servers(...entries));
  write(hushport, "auth.yaml", "mcp: [");
  await hushport.serve();
  await using agent = await overHttp(`${hushport.url}/mcp`, await hushport.agentToken());
  expect((await agent.listTools()).tools.map(({ name }) => name)).toEqual(["good__whoami"]);

  for (const [ref, code] of Object.entries(codes)) {
    const id = ref.toLowerCase();
    expect((await hushport.view(id)).status).toMatchObject({ state: "error", code });
    for (const route of ["test", "call"]) {
      expect((await hushport.api("POST", `connectors/${route}`, { id, tool: "whoami" })).body.error?.code).toBe(code);
    }
    expect((await hushport.run(["login", id])).code).toBe(1);
    const called = await hushport.run(["call", `${id}.whoami`, "--json"]);
    expect([called.code, JSON.parse(called.stdout).error.code]).toEqual([1, code]);
    const answer = await agent.callTool({ name: `${id}__whoami` }).then(textOf, (error) => error.message);
    expect(answer).toContain((await hushport.view(id)).status.message);
  }
  expect(new Set((await upstream.requests()).map(({ path }) => path))).toEqual(new Set(["/good"]));
});

test("a token that the server refuses is auth-rejected, and starts no sign-in", async () => {
  using upstream = await startUpstream();
  await using hushport = new Hushport({ HUSHPORT_MCP_TOKEN_A: "refused" });
  write(hushport, "settings.yaml", servers(server("a", "token_ref: a", `${upstream.url}/a`)));
  expect((await hushport.json(["call", "a.whoami"])).error.code).toBe("auth-rejected");
  expect(new Set((await upstream.requests()).map(({ path }) => path))).toEqual(new Set(["/a"]));
});

test("a declared agent keeps its token and its limits in a new, empty home", async () => {
  using upstream = await startUpstream();
  const agents = "agents:\n  - name: reviewer\n    token_ref: reviewer\n    allow: [a]\n";
  for (const token of ["reviewer-token", "reviewer-token", "with inner  spaces"]) {
    await using hushport = new Hushport({ HUSHPORT_MCP_TOKEN_REVIEWER: token });
    const declared = ["a", "b"].map((name) => server(name, undefined, upstream.url));
    write(hushport, "settings.yaml", servers(...declared) + agents);
    await hushport.serve();
    await using agent = await overHttp(`${hushport.url}/mcp`, token);
    expect((await agent.listTools()).tools.map(({ name }) => name)).toEqual(["a__whoami"]);
    expect((await hushport.api("DELETE", "agents?name=reviewer")).status).toBe(409);
    await hushport.run(["stop"]);
    expect(filesHolding(hushport, token)).toEqual([]);
  }
});

test("the bridge starts the runtime with the same loader", async () => {
  using upstream = await startUpstream();
  await using hushport = new Hushport();
  write(hushport, "settings.yaml", servers(server("a", "token_ref: a", `${upstream.url}/a`)));
  write(hushport, "auth.yaml", tokens({ a: "default" }));
  write(hushport, "other.yaml", tokens({ a: "named" }));
  await hushport.serve(["--api-key-file", join("hushport", "other.yaml")]);
  await succeeds(hushport, ["stop"]);
  await using agent = await overBridge(hushport, ["--agent", "editor"]);
  await agent.callTool({ name: "a__whoami" });
  expect(await upstream.headers()).toEqual({ a: ["Bearer named"] });
});
