import type { JsonObject } from "../../contracts/common.ts";
import { objectOr } from "../../protocol/json-rpc.ts";
import { legacyRevisions, listKinds, MODERN_REVISION } from "../../protocol/revisions.ts";
import { APPS_EXTENSION } from "../apps.ts";
import type { Call } from "../call.ts";
import type { Session } from "../session.ts";

export const supportedRevisions: readonly string[] = [MODERN_REVISION, ...legacyRevisions];

const everything = { tools: {}, prompts: {}, resources: { subscribe: true }, logging: {}, completions: {} };
const routedExtensions = [APPS_EXTENSION, "io.modelcontextprotocol/tasks"];
const toolTasks = { list: {}, cancel: {}, requests: { tools: { call: {} } } };

function capabilitiesOf(session: Session): JsonObject {
  const { view, scope, era } = session;
  const listings = view.wholeConnectors().map((connector) => view.listingOf(connector));
  const own = scope.only ? listings[0]?.capabilities : undefined;
  const hasTasks = listings.some((listing) => listing?.capabilities.tasks);
  const extensions = listings
    .flatMap((listing) => Object.entries(objectOr(listing?.capabilities.extensions)))
    .filter(([name]) => routedExtensions.includes(name));
  const offered: Record<string, unknown> = {
    tools: {},
    ...(own ?? {
      ...everything,
      tasks: hasTasks ? toolTasks : undefined,
      extensions: extensions.length > 0 ? Object.fromEntries(extensions) : undefined,
    }),
  };
  for (const kind of listKinds) offered[kind] &&= { ...objectOr(offered[kind]), listChanged: true };
  return era === "modern" ? { ...offered, tasks: undefined } : offered;
}

function instructionsOf({ view, scope }: Session): string | undefined {
  const sections = view.wholeConnectors().flatMap((connector) => {
    const text = view.listingOf(connector)?.instructions;
    if (!text) return [];
    return scope.only ? text : `## ${connector.id} (its tools start with ${connector.id}__)\n\n${text}`;
  });
  return sections.join("\n\n") || undefined;
}

async function describe({ client: session }: Call): Promise<JsonObject> {
  const { view, parts } = session;
  const unknown = view.connectors().filter((connector) => !view.listingOf(connector));
  session.notices.isGreeting = session.era === "legacy";
  await parts.upstreams.listings.learn(unknown, session, "tools");
  session.notices.isGreeting = false;
  return { capabilities: capabilitiesOf(session), instructions: instructionsOf(session) };
}

export async function initialize(call: Call): Promise<JsonObject> {
  return { protocolVersion: call.client.revision, ...(await describe(call)), serverInfo: call.client.serverInfo };
}

export async function discover(call: Call): Promise<JsonObject> {
  return { supportedVersions: supportedRevisions, ...(await describe(call)) };
}
