import { expect, test } from "bun:test";
import { declare } from "@hushport/agent-runtime/secrets/declaration";
import { admittingMarkers } from "@hushport/agent-runtime/secrets/output-schema";
import { AjvJsonSchemaValidator } from "@modelcontextprotocol/sdk/validation/ajv";
import { connectorOf, scrubberOf, stdio } from "./support.ts";

const hex = "9f8e7d6c5b4a39281706f5e4d3c2b1a0";
const uuid = "3f2b8c1e-7a4d-4e9b-b6c5-0d1e2f3a4b5c";
const holding = (key: string, value: string) => scrubberOf(stdio({ env: { [key]: value } }));

test.each([
  ["JIRA_PROJECT_KEY", "INFRASTRUCTURE"],
  ["PRIMARY_KEY", "customer_id"],
  ["KEY_VAULT", "prod-vault"],
  ["AUTH", "client_credentials"],
  ["AUTH_MECHANISM", "SCRAM-SHA-256"],
  ["TOKEN_ENCODING", "cl100k_base"],
  ["TOKEN_BUDGET", "1000000"],
  ["SESSION_TIMEOUT_MS", "1800000"],
  ["JWT_EXPIRES_IN", "7 days"],
  ["SSH_KEY", "id_ed25519"],
  ["DB_PASSWORD", "/run/secrets/db"],
  ["URI", "mongodb://localhost:27017/?authSource=admin&authMechanism=MONGODB-X509"],
  ["DSN", "host=localhost port=5432 dbname=app"],
  ["JAVA_OPTS", "-Xmx512m -XX:+UseG1GC"],
  ["FORMAT", "%Y-%m-%dT%H:%M:%S"],
  ["FORMAT", "{Name}({Id})"],
  ["FILTER", "^v[0-9]+\\.[0-9]+$"],
  ["CHANNEL", "#team-k8s-alerts"],
  ["PROMPT", "Use the key: value format"],
  ["TAGS", "main test prod docs"],
])("the setting %s=%s passes", (key, value) => {
  expect(holding(key, value).text(value)).toBe(value);
});

test.each([
  ["SSHPASS", "hunter22", "hunter22"],
  ["MAX_API_KEY", "made-up-words", "made-up-words"],
  ["DB_PASSWORD", "/made-up9", "/made-up9"],
  ["API_KEY", "'made-up-words'", "made-up-words"],
  ["API_KEYS", "made-up-words,other-made-up", "other-made-up"],
  ["NEO4J_AUTH", "neo4j/hunter22", "hunter22"],
  ["SEED_PHRASE", "made up words that open a wallet", "made up words that open a wallet"],
  ["FOO", "qzvk wjxp mfhd ytrb", "qzvkwjxpmfhdytrb"],
  ["FOO", "qh@c3zY],UA=d+", "qh@c3zY],UA=d+"],
  ["FOO", "p@ssw0rd123", "p@ssw0rd123"],
  ["FOO", `${hex}-us21`, hex],
  ["FOO", "Server=db;User Id=sa;Password=My&Pass,word1;", "My&Pass,word1"],
  ["FOO", "Server=db;Password=made up words;Encrypt=true", "made up words"],
  ["FOO", "host=db password=My&Pass,word1 dbname=app", "My&Pass,word1"],
  ["FOO", "jdbc:oracle:thin:scott/hunter22@db:1521/orcl", "hunter22"],
  ["FOO", '{"password":   "hun\\"ter22"}', 'hun"ter22'],
  ["FOO", '{"Cookie": "a=1; sess=made-up-words"}', "made-up-words"],
  ["FOO", "Authorization=Bearer%20made-up-words", "made-up-words"],
])("%s=%s does not give away %s", (key, value, secret) => {
  expect(holding(key, value).text(`is ${secret}.`)).toBe(`is [hushport:hidden db.${key}].`);
});

test.each([
  ["--headers X-Team hunter22"],
  ["-e FOO hunter22"],
  ["--oauth2Bearer hunter22"],
  ["--dbpass hunter22"],
  ["--login ann:hunter22"],
  ["--db scott/hunter22@db:1521/orcl"],
  ["https://mcp.example/key/hunter22/mcp"],
])("the arguments %s are moved", (line) => {
  expect(declare(stdio({ args: line.split(" ") })).args.join()).not.toContain("hunter22");
});

test("a variable at the start of a shell script is hidden alone", () => {
  const scrubber = scrubberOf(stdio({ command: "sh", args: ["-c", "API_KEY=hunter22 exec server"] }));
  expect(scrubber.text("hunter22 exec")).toBe("[hushport:hidden db.ARG_C] exec");
});

test("an image after a variable's name stays", () => {
  const args = ["run", "-i", "-e", "GITHUB_TOKEN", "ghcr.io/github/github-mcp-server"];
  expect(declare(stdio({ args })).args).toEqual(args);
});

test.each([`FOO=${hex}`, `/home/ann/FOO=a/${hex}`, `server ${hex}`])("the command %s is refused", (command) => {
  expect(() => declare(stdio({ command }))).toThrow("Give the program alone");
});

test.each(["\n", "\r\n", "\\n", "\n    "])(
  "base64 that is wrapped with %j is hidden, wherever it breaks",
  (newline) => {
    const scrubber = holding("FOO", hex + hex);
    const wrapped = (text: string) => btoa(text).replace(/.{76}(?=.)/g, `$&${newline}`);
    for (let before = 0; before < 120; before++) {
      const scrubbed = scrubber.text(wrapped(`${"a".repeat(before)}${hex}${hex}${"z".repeat(90)}`));
      const [head, tail] = scrubbed.replaceAll(newline, "").split("[hushport:hidden db.FOO]");
      expect([head.length, tail.length].map((length, at) => Math.abs(length - ([before, 90][at] * 4) / 3) < 5)).toEqual(
        [true, true],
      );
    }
    expect(scrubber.text(wrapped("z".repeat(300)))).toBe(wrapped("z".repeat(300)));
  },
);

test("a scrubbed result still fits the output schema that is listed", () => {
  const input = stdio({ env: { TENANT_ID: uuid, GUILD_ID: "492917365028441" } });
  const rows = { type: "array", items: { $ref: "#/$defs/id" } };
  const properties = { rows, guild: { type: "integer" }, format: { type: "string" } };
  const outputSchema = { type: "object", properties, $defs: { id: { type: "string", format: "uuid" } } };
  const tool = { name: "t", inputSchema: { type: "object" }, outputSchema };
  const fits = (listed, value) => new AjvJsonSchemaValidator().getValidator(listed.outputSchema)(value).valid;
  const result = scrubberOf(input).message({ data: { rows: [uuid], guild: 492917365028441 } }).data;
  const listed = admittingMarkers(connectorOf(input), tool);
  expect([fits(tool, result), fits(listed, result), fits(listed, { rows: ["other"] })]).toEqual([false, true, false]);
  expect(listed.outputSchema.properties.format).toEqual({ type: "string" });
  expect(admittingMarkers(connectorOf(stdio()), tool)).toBe(tool);
});
