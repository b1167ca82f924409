import { expect, test } from "bun:test";
import { knownAgents } from "@hushport/agent-runtime/moving/agent-table";
import { draftsFromText } from "@hushport/agent-runtime/moving/drafts";
import { editConfig } from "@hushport/agent-runtime/moving/edit/edit-config";
import { parseConfig } from "@hushport/agent-runtime/moving/formats/parse-config";
import fc from "fast-check";
import { agentSample, openHome, servers } from "./support.ts";

const runs = (numRuns: number) => ({ seed: 20_190, numRuns });
const SECRET = "sample9Fu2Zz5Se8Cr1Et4";

test("a damaged config gives a report or a typed problem, and no key", async () => {
  await using home = await openHome();
  const piece = fc.constantFrom("", '"', "{", "}", "[", "]", ",", "\\", "\n", "${", "/*", "\0", "=", "null", "\uD800");
  const damage = fc.array(fc.tuple(fc.nat(700), fc.nat(6), piece), { minLength: 1, maxLength: 3 });
  const property = fc.asyncProperty(fc.constantFrom(...knownAgents), damage, async ({ name }, cuts) => {
    const text = cuts.reduce(
      (whole, [at, cut, put]) => whole.slice(0, at) + put + whole.slice(at + cut),
      agentSample(name),
    );
    const said = JSON.stringify([await home.import({ text, dryRun: true }), draftsFromText(text).problems]);
    expect(said).not.toMatch(/sample\d|unexpected error/);
  });
  await fc.assert(property, runs(1500));
});

test("any entries come in once, with their keys whole and hidden", async () => {
  const word = fc.oneof(fc.string(), fc.constantFrom("__proto__", "constructor", "${env:NONE}", "${A}", "$A", "A"));
  const values = fc.dictionary(word, fc.oneof(word, fc.jsonValue({ maxDepth: 1 })), { maxKeys: 2 });
  const rest = fc.record(
    { args: fc.array(word), env: values, cwd: word, disabled: fc.boolean() },
    { requiredKeys: [] },
  );
  const local = rest.map((entry) => ({ ...entry, command: "x", env: { ...entry.env, SECRET_A: SECRET } }));
  const remote = word.map((path) => ({ url: `https://a.example/${path}`, headers: { SECRET_A: SECRET } }));
  const property = fc.asyncProperty(fc.dictionary(word, fc.oneof(local, remote, fc.jsonValue())), async (entries) => {
    await using home = await openHome();
    const report = await home.import({ text: servers(entries) });
    expect(JSON.stringify(report)).not.toMatch(/sample\d|unexpected error/);
    for (const { env, headers } of home.ids().map(home.real)) expect(headers.SECRET_A ?? env.SECRET_A).toBe(SECRET);
    const stored = home.runtime.connectors.list();
    await home.import({ text: servers(entries) });
    expect(home.runtime.connectors.list()).toBe(stored);
  });
  await fc.assert(property, runs(100));
});

const fates = fc.array(fc.constantFrom("keep", "move", "remove"), { minLength: 3, maxLength: 3 });

function expectEdited(text, syntax, key, chosen, comment) {
  const root = parseConfig(text, syntax, "");
  const after = { command: "new", args: ['"a"', "\\b"], env: { "K.1": "v" }, timeout: 1 };
  const edits = Object.entries(root[key] ?? {}).flatMap(([name, before], index) =>
    chosen[index] === "keep"
      ? []
      : [{ path: [key, name], before, after: chosen[index] === "move" ? after : undefined }],
  );
  const edited = editConfig(text, root, syntax, [...edits, { path: [key, "added"], after }]);
  expect(parseConfig(edited, syntax, "")[key].added).toEqual(after);
  if (!chosen.includes("remove")) expect(edited.split(comment).length).toBe(text.split(comment).length);
}

test("JSON in any layout is edited, and keeps its comments", () => {
  const gap = fc.constantFrom("", " ", "\n", "\r\n\t", " /* note, */ ", " // note, }\n  ");
  const property = fc.property(
    fc.infiniteStream(gap),
    fc.nat(3),
    fc.constantFrom("", ","),
    fates,
    (gaps, count, comma, chosen) => {
      const pad = (text) => gaps.next().value + text + gaps.next().value;
      const object = (members) => `{${members.map(pad).join(",")}${members.length ? comma : ""}${pad("")}}`;
      const entry = (name) => `"${name}":${pad(object(['"url": "u"', '"timeout": 1', '"headers": {}']))}`;
      expectEdited(
        pad(object([`"s": ${object(["a", "b", "c"].slice(0, count).map(entry))}`])),
        "json",
        "s",
        chosen,
        "note",
      );
    },
  );
  fc.assert(property, runs(1000));
});

test("TOML in any layout is edited, and keeps its comments", () => {
  const tables = (name) => [
    `[s.${name}] # note\ncommand = 'x' # note\n# note\ntimeout = 1\n[s.${name}.env]\nK = """\n[a]"""`,
    `[ s . "${name}" ]\n  url = "#u"\n  env.K = '''it's'''\n  args = [\n"]",\n]`,
    `[s.${name}.env]\nK = "v"\n\n[s.${name}]\ncommand = "x"`,
  ];
  const assigned = (name) => [
    `${name} = { command = "x", timeout = 1 } # note`,
    `${name}.url = "u"\n${name}.timeout = 1`,
  ];
  const anyOf = (layouts) => fc.tuple(...["a", "b", "c"].map((name) => fc.constantFrom(...layouts(name))));
  const text = fc.oneof(
    anyOf(tables).map((entries) => entries.join("\n")),
    anyOf(assigned).map((entries) => `[s]\n${entries.join("\n")}\n[other]\nwhen = 2020-01-01`),
    anyOf((name) => assigned(`s.${name}`)).map((entries) => entries.join("\n")),
    fc.constantFrom("", "# note", "[s]", "s = {}", 's = { a = { command = "x" } }'),
  );
  const property = fc.property(
    text,
    fc.constantFrom("", "\n"),
    fc.constantFrom("\n", "\r\n"),
    fates,
    (body, end, newline, chosen) => expectEdited((body + end).replaceAll("\n", newline), "toml", "s", chosen, "note"),
  );
  fc.assert(property, runs(1000));
});
