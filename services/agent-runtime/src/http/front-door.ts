import { type IncomingMessage, type ServerResponse, STATUS_CODES } from "node:http";
import type { Duplex } from "node:stream";
import { asHushportError, HushportError, httpStatusOf } from "../contracts/errors.ts";
import { publishApi } from "../contracts/live-api.ts";
import { PROOF_PATH, proofHeaders } from "../contracts/proof.ts";
import { version } from "../contracts/version.ts";
import { proofOf } from "../control/proof.ts";
import type { Runtime } from "../runtime.ts";
import type { Admission } from "./admission.ts";
import { answerHeaders } from "./api-output.ts";
import { reportFault } from "./faults.ts";
import { needsToken, noSuchRoute, refuseForeign, unauthorized } from "./guards.ts";
import { createMcpFronts } from "./mcp/fronts.ts";
import { nextHandler } from "./next-app.ts";
import { type HostFacts, statusOf } from "./status.ts";

export interface Controls {
  /** Each ends every connection but the caller's. */
  stop(caller: Duplex): Promise<void>;
  restart(caller: Duplex): Promise<void>;
}

export interface FrontDoor {
  request(request: IncomingMessage, response: ServerResponse): void;
  upgrade(request: IncomingMessage, socket: Duplex, head: Buffer): void;
  close(): void;
}

const gatewayPath = /^\/mcp(?:[/?]|$)/;
const pathOf = (request: IncomingMessage): string => request.url?.split("?", 1)[0] ?? "";

function refuse(response: ServerResponse, error: HushportError): void {
  if (response.headersSent) response.destroy();
  else response.writeHead(httpStatusOf[error.code], answerHeaders).end(JSON.stringify({ error }));
}

function refuseUpgrade(socket: Duplex, error: HushportError): void {
  const status = httpStatusOf[error.code];
  const head = `HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\ncontent-type: application/json\r\nconnection: close`;
  socket.end(`${head}\r\n\r\n${JSON.stringify({ error })}`, () => socket.destroy());
}

export function openFrontDoor(runtime: Runtime, host: HostFacts, admission: Admission, controls: Controls): FrontDoor {
  const fronts = createMcpFronts(runtime);
  let apiPublished: Promise<void> | undefined;

  async function serveControl(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const route = `${request.method} ${pathOf(request)}`;
    if (route === `GET ${PROOF_PATH}`) {
      const challenge = String(request.headers[proofHeaders.challenge]);
      const session = request.headers[proofHeaders.session];
      const proof = session
        ? admission.proofFor(String(session), host.url, challenge)
        : proofOf(host.adminToken, host.url, challenge);
      response.writeHead(204, { [proofHeaders.proof]: proof, [proofHeaders.version]: version }).end();
      return;
    }
    if (!admission.isAdmin(request.headers.authorization)) throw unauthorized();
    if (route === "POST /runtime/stop") await controls.stop(request.socket);
    else if (route === "POST /runtime/restart") await controls.restart(request.socket);
    else if (route !== "GET /runtime/status") throw noSuchRoute();
    response.writeHead(200, answerHeaders).end(JSON.stringify(statusOf(runtime.paths, host)));
  }

  async function serveApp(request: IncomingMessage, response: ServerResponse): Promise<void> {
    if (needsToken(pathOf(request)) && !admission.admits(request.headers.authorization)) throw unauthorized();
    apiPublished ??= import("./api.ts").then(({ createApi }) => createApi(runtime, host, admission)).then(publishApi);
    const [handle] = await Promise.all([nextHandler(host.url), apiPublished]);
    await handle(request, response);
  }

  return {
    request(request, response) {
      const refusal = refuseForeign(request.headers.host, request.headers.origin);
      if (refusal) return refuse(response, refusal);
      if (gatewayPath.test(request.url ?? "")) return fronts.serve(request, response);
      (request.url?.startsWith("/runtime/") ? serveControl : serveApp)(request, response).catch((error) => {
        if (!(error instanceof HushportError)) reportFault(runtime, error);
        refuse(response, asHushportError(error));
      });
    },
    upgrade(request, socket, head) {
      const refusal = refuseForeign(request.headers.host, request.headers.origin);
      if (refusal) refuseUpgrade(socket, refusal);
      else if (!admission.isAdmin(request.headers.authorization)) refuseUpgrade(socket, unauthorized());
      else fronts.bridge(socket, head);
    },
    close: () => fronts.close(),
  };
}
