import { textOfLength } from "./support/content.mjs";
import { echo, echoServer, large, listAll } from "./support/echo.mjs";
import { oauthServer, signIn, staticServer } from "./support/http-servers.mjs";
import { withHushport } from "./support/hushport.mjs";
import { budgets, expect, interleave, p50, perSecond } from "./support/measure.mjs";

async function readingSubjects(client) {
  const { uri } = (await listAll(client, "resources")).find((resource) => resource.uri.includes("notes"));
  const read = async () => {
    const { contents } = await client.request("resources/read", { uri });
    expect(contents[0].text === textOfLength(1000), "the resource");
  };
  const prompt = async (n) => {
    const { messages } = await client.request("prompts/get", { name: "s0__greet", arguments: { text: `number ${n}` } });
    expect(messages[0].content.text === `number ${n}`, "the prompt");
  };
  return [
    { name: "resources/read of 1 kB", small: read },
    { name: "prompts/get", small: prompt },
  ];
}

async function subjectsOf(hushport) {
  const token = await hushport.addAgent("bench");
  const older = await hushport.connect({ token });
  const newer = await hushport.connect({ token, modern: true });
  const calls = (name, client, prefix) => ({
    name,
    small: echo(client, prefix),
    sized: (n) => large(client, prefix, n),
  });
  return [
    calls("2025 agent, 2025 stdio server", older, "s0__"),
    calls("2025 agent, 2026 stdio server", older, "s1__"),
    calls("2026 agent, 2025 stdio server", newer, "s0__"),
    calls("2026 agent, 2026 stdio server", newer, "s1__"),
    calls("2025 agent on /mcp/ID", await hushport.connect({ token, path: "/mcp/s0" }), ""),
    calls("2025 agent through the bridge", await hushport.bridge("bench"), "s0__"),
    calls("2025 HTTP server, static token", older, "s2__"),
    calls("The same, answering as event streams", older, "s5__"),
    calls("2026 HTTP server, static token", newer, "s3__"),
    calls("2025 HTTP server, OAuth token", older, "s4__"),
    ...(await readingSubjects(await hushport.connect({ token: await hushport.addAgent("reader", { allow: ["s0"] }) }))),
  ];
}

async function measure({ small, sized }, budget) {
  return {
    rate: await perSecond(small, budget.load),
    p50: await p50(small, budget.serial),
    ...(sized && { oneMb: await p50(sized(1e6), budget.heavy), tenMb: await p50(sized(1e7), budget.huge) }),
  };
}

export async function run({ quick, table }) {
  const budget = budgets(quick);
  const servers = await Promise.all([
    staticServer("s2", "legacy"),
    staticServer("s3", "modern"),
    oauthServer("s4"),
    staticServer("s5", "legacy", { STREAMS: "1" }),
  ]);
  const connectors = [
    { id: "s0", transport: "stdio", ...echoServer(2, "legacy") },
    { id: "s1", transport: "stdio", ...echoServer(2, "modern") },
    ...servers.map(({ connector }) => connector),
  ];
  await withHushport({ connectors }, async (hushport) => {
    await signIn(hushport, "s4");
    const subjects = await subjectsOf(hushport);
    for (const { small } of subjects) await perSecond(small, budget.warmUp);
    const results = await interleave(subjects, budget.wideRounds, (subject) => measure(subject, budget));
    table("Every kind of traffic", [
      ["Path", "Calls/s", "p50, ms", "1 MB, ms", "10 MB, ms"],
      ...results.map(({ rate, p50, oneMb, tenMb }, n) => [subjects[n].name, rate, p50, oneMb, tenMb]),
    ]);
  }).finally(() => Promise.all(servers.map(({ stop }) => stop())));
}
