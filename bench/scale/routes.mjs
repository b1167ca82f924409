import { echoServer } from "../support/echo.mjs";
import { signIn } from "../support/http-servers.mjs";
import { expect, timed, timeSteps } from "../support/measure.mjs";

async function loadPage(url) {
  const response = await fetch(url);
  expect(response.ok && (await response.text()).length > 0, url);
}

function signInSteps(hushport, route, id) {
  let link;
  const begin = async () => {
    link = (await hushport.api("POST", "connectors/login", { id })).authorizationUrl;
  };
  const paste = async () => {
    const url = (await fetch(link, { redirect: "manual" })).headers.get("location");
    await hushport.api("POST", "connectors/login/finish", { id, url });
  };
  const logout = route("POST", "connectors/logout", { id });
  return [
    ["POST connectors/login", begin],
    route("DELETE", `connectors/login?id=${id}`),
    ["POST connectors/login", begin],
    ["POST connectors/login/finish", paste],
    logout,
    ["POST connectors/login, the callback and login/wait", () => signIn(hushport, id)],
    logout,
  ];
}

function sessionSteps(hushport) {
  let key;
  const link = async () => {
    key = (await hushport.api("POST", "session/link", {})).url.split("#key=")[1];
  };
  const hello = async () => {
    const events = (await hushport.fetch("GET", "events")).body.getReader();
    await events.read();
    await events.cancel();
  };
  return [
    ["POST session/link", link],
    ["POST /api/session", () => hushport.api("POST", "../session", { key })],
    ["GET events, to hello", hello],
    ["GET /api/desktop-health", () => loadPage(`${hushport.url}/api/desktop-health`)],
    ["GET /", () => loadPage(hushport.url)],
  ];
}

export async function measureRoutes(hushport, { budget, oauthConnector, importFile }) {
  const route = (method, path, body) => [`${method} ${path.split("?")[0]}`, () => hushport.api(method, path, body)];
  const call = { id: "s0", tool: "echo", args: { text: "hello" } };
  const stream = async () =>
    expect((await (await hushport.fetch("POST", "connectors/call/stream", call)).text()).includes("hello"), "the call");
  const reads = ["status", "connectors", "connectors/catalogue?id=s0", "connectors/changes?id=s0", "tools", "logs"];
  const steps = [
    ...[...reads, "agents", "activity", "setup"].map((path) => route("GET", path)),
    route("POST", "connectors", { id: "extra", transport: "stdio", ...echoServer() }),
    route("DELETE", "connectors?id=extra"),
    route("POST", "connectors/call", call),
    ["POST connectors/call/stream", stream],
    route("POST", "connectors/test", { id: "s0" }),
    route("POST", "connectors/changes/accept", { id: "s0", digests: [] }),
    route("POST", "agents", { name: "extra" }),
    route("PATCH", "agents", { name: "extra", allow: ["s0"] }),
    route("DELETE", "agents?name=extra"),
    route("POST", "import", { files: [importFile], dryRun: true }),
    route("POST", "setup", { agent: "cursor", dryRun: true }),
    ...signInSteps(hushport, route, oauthConnector.id),
    ...sessionSteps(hushport),
  ];
  await hushport.restart();
  const firstPage = await timed(() => loadPage(hushport.url));
  await hushport.api("POST", "connectors", oauthConnector);
  return { "The first page after a restart": firstPage, ...(await timeSteps(steps, budget.cycles)) };
}
