import { afterAll, beforeAll, expect, test } from "bun:test";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { answering, legacyClient, modernClient, overHttp } from "../support/clients.ts";
import { Hushport, node, realServer } from "../support/hushport.ts";
import { callJson, callText, rpc, unruly } from "../support/servers.ts";

const hushport = new Hushport();
const projects = ["north", "south"].map((name) => join(hushport.userHome, name));

beforeAll(async () => {
  for (const project of projects) mkdirSync(project);
  await hushport.serve();
  for (const id of ["files", "cold"])
    await hushport.save({ id, transport: "stdio", command: node, args: [realServer("filesystem")] });
  await hushport.save(unruly(hushport, "it").connector);
});
afterAll(() => hushport[Symbol.asyncDispose]());

test.each([legacyClient, modernClient])(
  "two windows of one agent each get their own project, from the first call (%p)",
  async (makeClient) => {
    const token = await hushport.agentToken(makeClient.name.toLowerCase());
    const inProject = (project) =>
      answering(makeClient({ roots: {} }), { "roots/list": () => ({ roots: [{ uri: pathToFileURL(project).href }] }) });
    const clients = await Promise.all(
      projects.map((project) => overHttp(`${hushport.url}/mcp/files`, token, inProject(project))),
    );
    for (let round = 0; round < 2; round++) {
      const allowed = await Promise.all(clients.map((client) => callText(client, "list_allowed_directories")));
      expect(allowed).toEqual(projects.map((project) => `Allowed directories:\n${project}`));
    }
    await Promise.all(clients.map((client) => client.close()));
  },
);

test("nothing comes before the answer to initialize, though the server asks for roots", async () => {
  const { child, output } = hushport.start(["stdio", "--agent", "strict", "--connector", "cold"]);
  child.stdin.write(
    `${JSON.stringify(rpc("initialize", { protocolVersion: "2025-06-18", capabilities: { roots: {} } }))}\n`,
  );
  await new Promise((done) => child.stdout.once("data", done));
  expect(JSON.parse(output.stdout.split("\n")[0])).toMatchObject({ id: 1, result: { protocolVersion: "2025-06-18" } });
});

test.each([legacyClient, modernClient])("calls that each ask a question are all answered (%p)", async (makeClient) => {
  const asked = answering(makeClient({ elicitation: { form: {} } }), {
    "elicitation/create": () => ({ action: "decline" }),
  });
  await using client = await overHttp(
    `${hushport.url}/mcp/it`,
    await hushport.agentToken(`asked-${makeClient.name.toLowerCase()}`),
    asked,
  );
  const answers = await Promise.all([200, 100, 0, 0].map((after) => callJson(client, "ask", { after })));
  expect(answers).toEqual(Array(4).fill({ action: "decline" }));
});
