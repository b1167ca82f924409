import { createHmac, randomUUID } from "node:crypto";
import { once } from "node:events";
import { get } from "node:http";
import { connect, type Socket } from "node:net";
import { PROOF_PATH, proofHeaders } from "../contracts/proof.ts";
import type { RuntimeFile } from "./runtime-file.ts";

const PROOF_MS = 5_000;

export function proofOf(adminToken: string, url: string, challenge: string): string {
  return createHmac("sha256", adminToken).update(`${url} ${challenge}`).digest("hex");
}

export interface Proven {
  readonly socket: Socket;
  readonly version: string;
}

/** Connects, and has the other end show that it knows the admin token, without sending it. */
export async function connectProven({ url, adminToken }: RuntimeFile): Promise<Proven | undefined> {
  const challenge = randomUUID();
  const { hostname, port } = new URL(url);
  let socket: Socket | undefined;
  const timer = setTimeout(() => socket?.destroy(), PROOF_MS);
  try {
    const opened = connect({ host: hostname, port: Number(port || 80), noDelay: true }).on("error", () => undefined);
    socket = opened;
    const headers = { connection: "keep-alive", [proofHeaders.challenge]: challenge };
    const [response] = await once(get(url + PROOF_PATH, { headers, createConnection: () => opened }), "response");
    if (response.headers[proofHeaders.proof] === proofOf(adminToken, url, challenge)) {
      response.resume();
      await once(opened, "free");
      return { socket: opened, version: response.headers[proofHeaders.version] };
    }
  } catch {
  } finally {
    clearTimeout(timer);
  }
  socket?.destroy();
  return undefined;
}
