import { HushportError } from "../contracts/errors.ts";
import { type Destination, dial, dialectsToTry } from "./dial.ts";
import { type Dialect, type Greeting, shakeHands } from "./handshake.ts";
import type { UpstreamParts } from "./parts.ts";
import { Peer } from "./peer.ts";

/** Finds the dialect that the server speaks. `adopt` is handed each peer that is tried, and may refuse it. */
export async function openPeer(
  to: Destination,
  parts: UpstreamParts,
  adopt: (peer: Peer) => Promise<void>,
): Promise<{ peer: Peer; greeting: Greeting }> {
  const { connector, profile } = to;
  const dialects = dialectsToTry(to, parts.catalogue.dialectOf(connector));
  let last: Peer | undefined;

  async function peerFor(dialect: Dialect, isLastFit: boolean): Promise<Peer> {
    if (last && isLastFit && connector.transport === "stdio") return last;
    await last?.close(new HushportError("not-mcp", `The server of ${connector.id} did not answer.`));
    last = await Peer.open(
      (value) => parts.scrubber.message(value, connector.id),
      (events) => dial(to, dialect, parts, events),
    );
    await adopt(last);
    return last;
  }

  const opened = await shakeHands({ id: connector.id, dialects, capabilities: profile.capabilities, peerFor });
  if (opened.greeting.dialect !== dialects[0]) parts.catalogue.rememberDialect(connector, opened.greeting.dialect);
  return opened;
}
