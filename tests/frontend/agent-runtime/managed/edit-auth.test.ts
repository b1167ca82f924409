import { expect, test } from "bun:test";
import { parseAuth } from "@hushport/agent-runtime/managed/auth-file";
import { editAuth } from "@hushport/agent-runtime/managed/edit-auth";
import { tokenFlaw } from "@hushport/agent-runtime/managed/references";
import fc from "fast-check";

const edit = (text: string, ref: string, token?: string) => editAuth("auth.yaml", text, ref, token);

const commented = `# Rotated monthly.
providers:
  openai:
    api_key: 0012 # not ours

mcp:
  # The first.
  zeta:
    token: 'z' # expires in May
  # The second.
  alpha:
    token: 1e3

# The end.
`;

test("setting a token changes that value alone", () => {
  expect(edit(commented, "zeta", "new")).toBe(commented.replace("'z'", '"new"'));
  expect(edit(commented, "beta", "b")).toBe(commented.replace("1e3\n", '1e3\n  beta:\n    token: "b"\n'));
});

test("line endings and indentation are kept", () => {
  const restyled = (text: string) => text.replaceAll(/^ +/gm, "$&$&").replaceAll("\n", "\r\n");
  expect(edit(restyled(commented), "zeta", "new")).toBe(restyled(commented.replace("'z'", '"new"')));
});

test("removing every token keeps providers and the comments above the entries", () => {
  const emptied = edit(edit(commented, "alpha"), "zeta");
  expect(parseAuth("auth.yaml", emptied).value).toEqual({ mcp: {}, providers: { openai: { api_key: "0012" } } });
  for (const text of [emptied, edit(emptied, "again", "a")]) {
    for (const comment of ["Rotated", "not ours", "The first", "The second", "The end"])
      expect(text).toContain(comment);
  }
});

test.each(["", "# Mine.\n", "---\n", "{}", "mcp:\n", "mcp: {}\n", "mcp: # Mine.\n", "mcp:\n  a:\n    token:\n"])(
  "a token can be set in %j",
  (text) => {
    const edited = edit(text, "a", "t");
    expect(edited).toMatch(/^mcp:.*\n( +#.*\n)? {2}a:\n {4}token: "t"$/m);
    expect(edited.includes("# Mine.")).toBe(text.includes("# Mine."));
  },
);

test("any usable token under any reference reads back the same", () => {
  const refs = fc.oneof(fc.stringMatching(/^[a-z0-9_]{1,8}$/), fc.constantFrom("null", "true", "007", "__proto__"));
  const usable = fc.string({ unit: "binary", maxLength: 300 }).filter((token) => !tokenFlaw(token));
  const property = fc.property(refs, usable, (ref, token) => {
    const { mcp } = parseAuth("auth.yaml", edit(commented, ref, token)).value;
    expect(new Map(Object.entries(mcp)).get(ref)).toEqual({ token });
  });
  fc.assert(property, { seed: 3, numRuns: 300 });
});

test("an edit is refused when it would reach another entry, or pass the size limit", () => {
  const shared = "mcp:\n  a:\n    token: &t one\n  b:\n    token: *t\n";
  expect(() => edit(shared, "a", "two")).toThrow("alias");
  expect(() => edit(shared, "a")).toThrow("alias");
  expect(() => edit("", "a", "x".repeat(256 * 1024))).toThrow("256 KiB");
  expect(() => edit(commented, "absent")).toThrow("no token of that name");
});
