import type { Connector } from "../connector-contract.ts";
import type { Era } from "../protocol/revisions.ts";
import type { Owner, Place, Profile } from "./client.ts";
import type { Dialect } from "./handshake.ts";
import type { Link, LinkEvents } from "./link.ts";
import type { UpstreamParts } from "./parts.ts";
import { planLaunch } from "./stdio/launch-plan.ts";
import { openStdioLink } from "./stdio/stdio-link.ts";

/** All that sets one connection apart from another. */
export interface Destination {
  readonly connector: Connector;
  readonly owner: Owner;
  readonly profile: Profile;
  readonly firstEra: Era;
  readonly place: Place;
}

/** The agent's own era comes first, so that it meets the server as it would directly. */
export function dialectsToTry({ connector, firstEra }: Destination, remembered: Dialect | undefined): Dialect[] {
  const older: Dialect[] = connector.transport === "http" ? ["sse"] : [];
  return [...new Set<Dialect>([remembered ?? firstEra, firstEra, "legacy", "modern", ...older])];
}

export async function dial(to: Destination, dialect: Dialect, parts: UpstreamParts, events: LinkEvents): Promise<Link> {
  const { connector, owner, place } = to;
  if (connector.transport === "http") {
    const { openSseLink, openStreamableLink } = await import("./http/http-link.ts");
    return (dialect === "sse" ? openSseLink : openStreamableLink)(connector, parts, events);
  }
  const inheritance = {
    from: owner.env ?? parts.env,
    all: owner.inheritsAll ?? false,
    passEnv: connector.passEnv ?? [],
  };
  const plan = await planLaunch(connector, {
    inheritance,
    workingFolder: place.folder,
    userHome: parts.paths.userHome,
  });
  const { id } = connector;
  const { scrubber, processes } = parts;
  scrubber.inherit(connector, plan.env);
  return openStdioLink(plan, { id, scrubber, processes, log: (line) => parts.log.write(id, line) }, events);
}
