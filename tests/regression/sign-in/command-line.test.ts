import { expect, test } from "bun:test";
import { sendJson } from "../fixtures/oauth-issuer.mjs";
import { startOAuthServer } from "../fixtures/oauth-server.mjs";
import { until } from "../support/hushport.ts";
import { filesOf, printedLink, signIn, withRecordingBrowser } from "./support.ts";

test("call signs in when challenged; the next call, a restart and an expiry need no browser", async () => {
  await using server = await startOAuthServer({ issuer: { confidential: true } });
  await using hushport = withRecordingBrowser();
  expect((await hushport.run(["add", "docs", server.url])).code).toBe(0);
  expect((await hushport.run(["call", "docs.open"])).stdout).toContain("open to all");
  expect((await hushport.view("docs")).auth).toBe("none");

  const call = hushport.start(["call", "docs.guarded"]);
  const link = await hushport.link(0);
  expect(await printedLink(call)).toBe(link);
  await fetch(link);
  expect([await call.exited, call.output.stdout]).toEqual([0, "for members\n"]);
  expect(await hushport.view("docs")).toMatchObject({
    auth: "oauth",
    signIn: { state: "signed-in", scopes: ["read"] },
  });

  for (const between of [() => {}, () => hushport.run(["restart"]), server.issuer.expireAccessTokens]) {
    await between();
    expect((await hushport.run(["call", "docs.guarded"])).stdout).toBe("for members\n");
  }
  expect([hushport.links().length, server.issuer.refreshes()]).toEqual([1, 1]);

  const leak = await hushport.run(["call", "docs.leak"]);
  expect(leak.stdout).toContain("[hushport:hidden docs.access_token]");
  const views = await Promise.all(["list", "logs", "activity", "status"].map((name) => hushport.json([name])));
  const files = filesOf(hushport);
  files.delete("credentials.json");
  const shown = JSON.stringify([call.output, leak, views, [...files]]);
  for (const secret of server.issuer.secrets) expect(shown).not.toContain(secret);
});

test("add and test report auth-required and open nothing; logout and remove revoke", async () => {
  await using server = await startOAuthServer({ guardAll: true });
  await using hushport = withRecordingBrowser();
  const added = await hushport.run(["add", "docs", server.url]);
  expect([added.code, (await hushport.run(["test", "docs"])).code]).toEqual([3, 3]);
  expect(added.stderr).toContain("hushport login docs");
  expect((await hushport.view("docs")).status.state).toBe("auth-required");
  expect([hushport.links(), server.issuer.requests]).toEqual([[], []]);

  for (const command of ["logout", "remove"]) {
    await signIn(hushport, "docs");
    expect((await hushport.run(["test", "docs"])).code).toBe(0);
    expect(await hushport.json(["login", "docs"])).toEqual({ ok: true });
    const [access, refresh] = server.issuer.secrets.slice(-2);
    expect((await hushport.run([command, "docs"])).code).toBe(0);
    expect(server.issuer.scopesOf(access)).toBeUndefined();
    expect(filesOf(hushport).get("credentials.json")).not.toContain(refresh);
  }
  expect(hushport.links()).toEqual([]);
});

test("a second caller joins the sign-in and opens no second tab", async () => {
  await using server = await startOAuthServer();
  await using hushport = withRecordingBrowser();
  await hushport.run(["add", "docs", server.url]);
  const login = hushport.start(["login", "docs"]);
  const link = await hushport.link(0);
  const call = hushport.start(["call", "docs.guarded"]);
  expect(await printedLink(call)).toBe(link);
  await fetch(link);
  expect([await login.exited, await call.exited, hushport.links().length]).toEqual([0, 0, 1]);
});

test("--no-browser takes the final address by paste, or from the callback with its input open or closed", async () => {
  await using server = await startOAuthServer();
  await using hushport = withRecordingBrowser();
  await hushport.run(["add", "docs", server.url]);
  const ways = [
    async (link, stdin) =>
      stdin.write(`nonsense\n${(await fetch(link, { redirect: "manual" })).headers.get("location")}\r\n`),
    (link) => fetch(link),
    (link, stdin) => stdin.end(() => fetch(link)),
  ];
  for (const finish of ways) {
    const login = hushport.start(["login", "docs", "--no-browser"]);
    await finish(await printedLink(login), login.child.stdin);
    expect([await login.exited, login.output.stdout]).toEqual([0, "Signed in to docs.\n"]);
    await hushport.run(["logout", "docs"]);
  }
  expect(hushport.links()).toEqual([]);
});

test.skipIf(process.platform === "win32")("Ctrl-C cancels the sign-in", async () => {
  await using server = await startOAuthServer();
  await using hushport = withRecordingBrowser();
  await hushport.run(["add", "docs", server.url]);
  const login = hushport.start(["login", "docs"]);
  await printedLink(login);
  await until(async () => (await hushport.view("docs")).signIn?.state === "waiting");
  login.child.kill("SIGINT");
  expect(await login.exited).toBe(1);
  expect(login.output.stderr).toContain("cancelled");
  expect((await hushport.view("docs")).signIn).toBeUndefined();
});

test("without dynamic registration, login names the redirect URI and takes a client with its secret", async () => {
  const redirectUri = "http://127.0.0.1:65245/callback";
  const clients = [{ client_id: "my-app", client_secret: "made-up-client-secret", redirect_uris: [redirectUri] }];
  await using server = await startOAuthServer({ issuer: { registration: false, clients } });
  await using hushport = withRecordingBrowser();
  await hushport.run(["add", "docs", server.url]);
  const refused = await hushport.run(["login", "docs"]);
  expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining(redirectUri) });
  const login = hushport.run(["login", "docs", "--client-id", "my-app", "--client-secret"], {
    input: "made-up-client-secret\n",
  });
  await fetch(await hushport.link(0));
  expect((await login).code).toBe(0);
  expect((await hushport.run(["call", "docs.guarded"])).stdout).toBe("for members\n");
});

test("a refused bearer token is auth-rejected, and call starts no sign-in", async () => {
  await using server = await startOAuthServer();
  await using hushport = withRecordingBrowser();
  await hushport.run(["add", "docs", server.url, "--header", "Authorization: Bearer made-up-static-token"]);
  expect((await hushport.json(["call", "docs.guarded"])).error.code).toBe("auth-rejected");
  expect([hushport.links(), server.issuer.requests]).toEqual([[], []]);
});

test("call opens one tab when the server goes on refusing", async () => {
  const intercept = (request, response) => request.url === "/mcp" && sendJson(response, 401, {});
  await using server = await startOAuthServer({ intercept });
  await using hushport = withRecordingBrowser();
  await hushport.run(["add", "docs", server.url]);
  const call = hushport.run(["call", "docs.guarded"]);
  await fetch(await hushport.link(0));
  expect(await call).toMatchObject({ code: 3, stderr: expect.stringContaining("still refuses") });
  expect(hushport.links()).toHaveLength(1);
});
