import { expect, test } from "bun:test";
import { childEnvironment } from "@hushport/agent-runtime/upstream/stdio/child-environment";
import { candidateFiles, commandLine } from "@hushport/agent-runtime/upstream/stdio/command-line";

const env = { PATH: 'C:\\Windows;"C:\\Program Files\\nodejs"', PATHEXT: ".EXE;.CMD" };
const npx = "C:\\Program Files\\nodejs\\npx.cmd";
const lineOf = (...args) => commandLine(npx, args, env, "win32").args.at(-1);

test("a bare name is looked for on PATH with each ending, and never in the working folder", () => {
  expect(candidateFiles("npx", "C:\\project", env, "win32")).toEqual([
    "C:\\Windows\\npx.exe",
    "C:\\Windows\\npx.cmd",
    "C:\\Program Files\\nodejs\\npx.exe",
    npx,
  ]);
  expect(candidateFiles("bin/run.CMD", "C:\\project", env, "win32")).toEqual(["C:\\project\\bin\\run.CMD"]);
});

test("a .cmd file runs through cmd.exe, where its arguments stay arguments", () => {
  expect(commandLine(npx, [], env, "win32")).toMatchObject({ file: "cmd.exe", windowsVerbatimArguments: true });
  const start = String.raw`"C:\Program^ Files\nodejs\npx.cmd`;
  expect(lineOf("a & b", "%PATH%", "", "C:\\dir\\")).toBe(
    String.raw`${start} ^"a^ ^&^ b^" ^"^%PATH^%^" ^"^" ^"C:\dir\\^""`,
  );
  expect(lineOf('x"&calc')).toBe(String.raw`${start} ^^^"x\^^^"^^^&calc^^^""`);
  expect(() => lineOf("two\nlines")).toThrow("line break");
});

test("a program gets its arguments as they are", () => {
  expect(commandLine("C:\\node.exe", ["a & b"], env, "win32")).toEqual({
    file: "C:\\node.exe",
    args: ["a & b"],
    windowsVerbatimArguments: false,
  });
});

test("on Windows a connector's variable replaces an inherited one of another case", () => {
  const from = { Path: "C:\\old", SystemRoot: "C:\\Windows", OTHER: "x" };
  const child = childEnvironment({ from, all: false, passEnv: [] }, { path: "C:\\new" }, "win32");
  expect(child).toEqual({ PATH: "C:\\new", SYSTEMROOT: "C:\\Windows" });
});
