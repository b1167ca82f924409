import { echoArgs, madeUpSecret } from "../support/echo.mjs";
import { timed, timeSteps } from "../support/measure.mjs";
import { runNode } from "../support/processes.mjs";

export const BARE_NODE = "node -e 0";

const WITH_RUNTIME_UP = [
  ...["--version", "--help", "status", "list", "tools", "tools s0", "call s0.echo text=hello", "test s0", "logs"],
  ...["activity", "changes", "open --no-browser", "doctor", "disable s1", "enable s1"],
  ...["agent list", "agent add extra", "agent set extra --allow s0", "agent revoke extra"],
  ...["setup cursor", "setup cursor --undo"],
];

export async function measureCommands(hushport, { budget, oauthConnector, importFile }) {
  const command = (line, more = [], input = "") => [line, () => hushport.run([...line.split(" "), ...more], input)];
  const steps = [
    [BARE_NODE, () => runNode(["-e", "0"], hushport.env)],
    command("login", [oauthConnector.id]),
    ...WITH_RUNTIME_UP.map((line) => command(line)),
    command("add extra", ["--env", `API_KEY=${madeUpSecret()}`, "--", process.execPath, ...echoArgs()]),
    command("remove extra"),
    command("secret set extra", [], madeUpSecret()),
    command("secret list"),
    command("secret remove extra"),
    command("logout", [oauthConnector.id]),
    command("import --dry-run", [importFile]),
  ];
  const lifeCycle = [
    command("restart"),
    command("stop"),
    ["list, starting the runtime", () => hushport.run(["list"])],
    command("uninstall"),
  ];
  const usual = await timeSteps(steps, budget.cycles);
  try {
    const whole = await timeSteps(lifeCycle, budget.wideRounds);
    await hushport.start();
    return { ...usual, ...whole, import: await timed(() => hushport.run(["import", importFile])) };
  } finally {
    await hushport.run(["stop"]);
  }
}
