import { expect, test } from "bun:test";
import { diffDefinitions } from "@hushport/agent-runtime/tools/definition";

test("a diff spells out tabs and the marks that emoji use", async () => {
  const [before, after] = ["Step 1", "Step\t1\ufe0f"].map((description) => JSON.stringify({ description }));
  expect(await diffDefinitions(before, after)).toContainEqual({ change: "added", text: "  Step\\u{9}1\\u{fe0f}" });
});
