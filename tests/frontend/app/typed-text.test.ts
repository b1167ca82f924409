import { expect, test } from "bun:test";
import fc from "fast-check";
import { joinArguments, splitArguments } from "../../../frontend/src/features/editor/arguments.ts";
import { parsePastedValues } from "../../../frontend/src/features/editor/pasted-values.ts";
import { argumentsOf, parametersOf } from "../../../frontend/src/features/playground/parameters.ts";

test("arguments come back from their field as they were", () => {
  const argument = fc.string({ unit: fc.constantFrom(..."a \"'\\\n$&") });
  fc.assert(
    fc.property(fc.array(argument), (args) => expect(splitArguments(joinArguments(args))).toEqual(args)),
    { seed: 1, numRuns: 5000 },
  );
});

test.each([
  ["-y  server\n--flag", ["-y", "server", "--flag"]],
  ["C:\\Users\\me ${KEY} a?b=1&c=#2 *", ["C:\\Users\\me", "${KEY}", "a?b=1&c=#2", "*"]],
  ['--root="my files" my\\ notes \\\n ""', ["--root=my files", "my notes", ""]],
  ["it's", undefined],
])("arguments typed as %j", (text, args) => expect(splitArguments(text)).toEqual(args));

test.each([
  ["\uFEFFA=1\r\n\r\n# note\r\nexport B = two words # note\r\n", { A: "1", B: "two words" }, 0],
  ["A=x#y==\nB=\nC='a # \\n'\nD=\"a\\nb\" # note", { A: "x#y==", B: "", C: "a # \\n", D: "a\nb" }, 0],
  ['PEM="one\nB=two\n"\nC=3', { PEM: "one\nB=two\n", C: "3" }, 0],
  ["A=1\nwhat is this", { A: "1" }, 1],
])("a .env block pasted as %j", (text, values, unread) => {
  expect(parsePastedValues("env", text)).toEqual({ pairs: Object.entries(values), unread });
});

test("header lines keep their colons", () => {
  expect(parsePastedValues("headers", "Cookie: a=b:c\r\nX-Key:1").pairs).toEqual([
    ["Cookie", "a=b:c"],
    ["X-Key", "1"],
  ]);
});

test("the playground's form gives each argument its schema's type, and leaves out empty ones", () => {
  const parameters = parametersOf({
    $defs: { Level: { enum: [1, 2] } },
    properties: {
      text: { type: "string" },
      limit: { anyOf: [{ type: "integer" }, { type: "null" }] },
      level: { $ref: "#/$defs/Level" },
      tags: { type: "array" },
      flag: { type: "boolean" },
      unset: true,
    },
  });
  const typed = new Map(Object.entries({ text: "007", limit: "7", level: "2", tags: '["a"]', flag: "false" }));
  expect(argumentsOf(parameters, typed).args).toEqual({ text: "007", limit: 7, level: 2, tags: ["a"], flag: false });
  expect([...argumentsOf(parameters, typed.set("limit", "1.5").set("tags", "[")).errors.keys()]).toEqual([
    "limit",
    "tags",
  ]);
});
