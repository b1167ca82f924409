import { expect, test } from "bun:test";
import { hiddenTexts } from "@hushport/agent-runtime/secrets/hidden-values";
import { moveCredentials } from "@hushport/agent-runtime/secrets/move-credentials";

test.each([
  ["-pMadeUp7pass", "MadeUp7pass"],
  ["app:madeup-pass@dbhost", "madeup-pass"],
  ["postgres://app:made up pass@db/orders", "made up pass"],
  ["mysql://app:2024/madeup@db/orders", "2024/madeup"],
])("the password in %s leaves the arguments and is hidden in results", (arg, password) => {
  const { args, env } = moveCredentials({ args: [arg] });
  expect(args[0]).not.toContain(password);
  expect(Object.entries(env).flatMap(([key, value]) => hiddenTexts(key, value))).toContain(password);
});

test.each([
  "-p8080:80",
  "-path",
  "-port=80",
  "npm:tool@latest",
  "mailto:ann@example.org",
  "https://host:8443/@scope/name",
])("%s stays as it is", (arg) => expect(moveCredentials({ args: [arg] }).args).toEqual([arg]));
