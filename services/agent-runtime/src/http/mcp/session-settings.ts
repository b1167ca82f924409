import * as Schema from "effect/Schema";
import { Strings } from "../../contracts/common.ts";
import { routeRequest } from "../../gateway/router.ts";
import type { Session } from "../../gateway/session.ts";
import { JsonStore } from "../../storage/json-store.ts";

const MAX_KEPT = 200;

const SettingsFile = Schema.Struct({
  version: Schema.Literal(1),
  sessions: Schema.Array(Schema.Struct({ key: Schema.String, uris: Strings, logLevel: Schema.NullOr(Schema.String) })),
});
type SettingsFile = typeof SettingsFile.Type;

const empty: SettingsFile = { version: 1, sessions: [] };
const unheard = { send(): void {}, finish(): void {} };

export const settingMethods: ReadonlySet<string> = new Set([
  "resources/subscribe",
  "resources/unsubscribe",
  "logging/setLevel",
]);

/** An older HTTP session's subscriptions and log level. Its client does not notice a restart, so it never asks again. */
export class SessionSettings {
  readonly #unsaved = new Set<string>();
  #opening: Promise<JsonStore<SettingsFile>> | undefined;

  constructor(private readonly path: string) {}

  save(key: string, session: Session): void {
    if (this.#unsaved.has(key)) return;
    this.#unsaved.add(key);
    const change = (file: SettingsFile): SettingsFile => {
      this.#unsaved.delete(key);
      const own = { key, uris: [...session.listener.resources.keys()], logLevel: session.logLevel ?? null };
      return { version: 1, sessions: [own, ...file.sessions.filter((other) => other.key !== key)].slice(0, MAX_KEPT) };
    };
    this.#open()
      .then((store) => store.update(change))
      .catch(() => undefined);
  }

  async restore(key: string, session: Session): Promise<void> {
    const saved = (await this.#open()).value.sessions.find((each) => each.key === key);
    session.logLevel ??= saved?.logLevel ?? undefined;
    for (const uri of saved?.uris ?? []) {
      routeRequest(session, { jsonrpc: "2.0", id: key, method: "resources/subscribe", params: { uri } }, unheard);
    }
  }

  #open(): Promise<JsonStore<SettingsFile>> {
    this.#opening ??= JsonStore.open(this.path, SettingsFile, empty).catch(
      () => new JsonStore(this.path, SettingsFile, empty),
    );
    return this.#opening;
  }
}
