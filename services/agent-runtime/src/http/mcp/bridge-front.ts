import { randomUUID } from "node:crypto";
import { dirname } from "node:path";
import type { Duplex } from "node:stream";
import { mayReach } from "../../agents/access.ts";
import { BridgeHello } from "../../contracts/bridge.ts";
import { decode } from "../../contracts/decode.ts";
import { asHushportError, HushportError } from "../../contracts/errors.ts";
import { errorResponse, tooLarge } from "../../protocol/json-rpc.ts";
import { idAtEdges, LineWriter, splitLines } from "../../protocol/lines.ts";
import { parseJson } from "../../protocol/parse.ts";
import type { Runtime } from "../../runtime.ts";
import { resolvePaths } from "../../storage/paths.ts";
import type { Owner } from "../../upstream/client.ts";
import { verdictOn } from "./back-pressure.ts";
import { type Channel, Conversation } from "./conversation.ts";
import { encode, encodeBatch } from "./encode.ts";

const PAUSE_BACKLOG = 4 * 1024 * 1024;
const ANNOUNCE_AFTER_MS = 100;

function ownerOf({ cwd, env, connector }: BridgeHello): Owner {
  const isNoProject = dirname(cwd) === cwd || cwd === resolvePaths(env).userHome;
  return { key: randomUUID(), env, inheritsAll: connector !== undefined, folder: isNoProject ? undefined : cwd };
}

/** The runtime's end of `hushport stdio`. */
export function acceptBridge(runtime: Runtime, socket: Duplex, head: Buffer): void {
  const writer = new LineWriter(socket);
  const channel: Channel = {
    send(message) {
      const verdict = verdictOn(message, writer.backlog);
      if (verdict === "disconnect") socket.destroy();
      else if (verdict === "send") writer.writePieces([...encode(message), "\n"]);
      if (socket.writableLength > PAUSE_BACKLOG) socket.pause();
    },
    sendBatch: (messages) => writer.writePieces([...encodeBatch(messages), "\n"]),
    close() {
      writer.flush();
      socket.end();
    },
  };
  let conversation: Conversation | undefined;
  let isGreeted = false;

  async function greet(text: string): Promise<void> {
    const hello = decode(BridgeHello, parseJson(text));
    const agent = await runtime.agents.admit(hello.agent);
    const connector = hello.connector === undefined ? undefined : runtime.connectors.find(hello.connector);
    if (hello.connector !== undefined && !hello.resumed && !(connector && mayReach(agent, connector))) {
      throw new HushportError("not-found", "No connector has the id given to --connector. Run `hushport list`.");
    }
    if (socket.destroyed) return;
    const owner = ownerOf(hello);
    const opened = new Conversation(
      runtime,
      { agent, owner, scope: { only: hello.connector, except: hello.except } },
      channel,
    );
    conversation = opened;
    socket.on("close", () => {
      opened.end();
      void runtime.upstreams.pool.end((to) => to.owner === owner);
    });
    writer.write("{}");
    if (hello.resumed) setTimeout(() => opened.announceLists(), ANNOUNCE_AFTER_MS);
  }

  function line(text: string): void {
    if (!isGreeted) {
      isGreeted = true;
      greet(text).catch((error: unknown) => socket.end(`${JSON.stringify({ error: asHushportError(error) })}\n`));
      return;
    }
    try {
      conversation?.receive(parseJson(text));
    } catch (error) {
      channel.send(errorResponse(idAtEdges(text) ?? null, error));
    }
  }

  const read = splitLines({
    line,
    oversized: (edges) => channel.send(errorResponse(idAtEdges(edges) ?? null, tooLarge())),
  });
  socket.write("HTTP/1.1 101 Switching Protocols\r\nConnection: Upgrade\r\nUpgrade: hushport-bridge\r\n\r\n");
  socket.on("error", () => socket.destroy()).on("end", () => socket.destroy());
  socket.on("data", read).on("drain", () => socket.resume());
  read(head);
}
