import { expect, test } from "bun:test";
import { draftsFromText } from "@hushport/agent-runtime/moving/drafts";
import { sample } from "./support.ts";

test.each([
  [
    " https://mcp.docs.example/mcp?key=1\n",
    { id: "docs", transport: "http", url: "https://mcp.docs.example/mcp?key=1" },
  ],
  [
    '$ KEY=a=b npx -y @acme/server-files \\\n  "/srv/my files" *.md',
    { id: "files", command: "npx", args: ["-y", "@acme/server-files", "/srv/my files", "*.md"], env: { KEY: "a=b" } },
  ],
  ['"C:\\Program Files\\db.exe" C:\\data', { id: "db", command: "C:\\Program Files\\db.exe", args: ["C:\\data"] }],
  ["db-mcp --token $DB_TOKEN", { args: ["--token", "${DB_TOKEN}"], env: { DB_TOKEN: "" }, needs: ["DB_TOKEN"] }],
  [
    'npx mcp-remote https://a.example/mcp --header "X-Key: 1"',
    { url: "https://a.example/mcp", headers: { "X-Key": "1" } },
  ],
  [sample("pasted-snippet.json"), { id: "io-example-acme-repo-tools", command: "docker" }],
])("%s", (text, draft) => {
  expect(draftsFromText(text)).toMatchObject({ drafts: [draft], problems: [] });
});

test.each(['{ "a": sample1 }', "sample1 | tee log", '{ "theme": "sample1" }', "KEY=sample1"])(
  "a problem quotes nothing of %s",
  (text) => {
    const { drafts, problems } = draftsFromText(text);
    expect([drafts.length, problems.length]).toEqual([0, 1]);
    expect(problems[0]).not.toContain("sample1");
  },
);

test("it bundles for a browser without any module of Node", async () => {
  const entry = Bun.resolveSync("@hushport/agent-runtime/moving/drafts", import.meta.dirname);
  const { outputs } = await Bun.build({ entrypoints: [entry], target: "node" });
  expect(await outputs[0].text()).not.toMatch(/from "node:(?!module)/);
});
