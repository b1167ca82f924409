import { createHash, createHmac, randomBytes } from "node:crypto";
import { join } from "node:path";
import * as Schema from "effect/Schema";
import { HushportError } from "../contracts/errors.ts";
import { JsonStore } from "../storage/json-store.ts";
import type { Paths } from "../storage/paths.ts";

const KEY_MS = 10 * 60_000;
const SESSION_MS = 30 * 24 * 3_600_000;
const MOST_KEPT = 100;

const Pass = Schema.Struct({ hash: Schema.String, expires: Schema.Finite, url: Schema.optional(Schema.String) });
type Pass = typeof Pass.Type;
const SessionsFile = Schema.Struct({ version: Schema.Literal(1), sessions: Schema.Array(Pass) });
type SessionsFile = typeof SessionsFile.Type;

export const newToken = (): string => randomBytes(32).toString("base64url");
const hashOf = (token: string): string => createHash("sha256").update(token).digest("hex");
const bearerHash = (authorization?: string | null): string =>
  hashOf(/^Bearer +(\S+)$/i.exec(authorization ?? "")?.[1] ?? "");
const unexpired = (passes: readonly Pass[]): Pass[] => passes.filter(({ expires }) => expires > Date.now());
const withPass = (passes: readonly Pass[], token: string, lifetime: number, url?: string): Pass[] =>
  [...unexpired(passes), { hash: hashOf(token), expires: Date.now() + lifetime, url }].slice(-MOST_KEPT);

/** Who may use the admin API: the admin token, and browser sessions that began with a one-time key. */
export class Admission {
  #keys: Pass[] = [];

  private constructor(
    private readonly adminHash: string,
    private readonly store: JsonStore<SessionsFile>,
  ) {}

  static async open(paths: Paths, adminToken: string): Promise<Admission> {
    const store = await JsonStore.open(join(paths.data, "sessions.json"), SessionsFile, { version: 1, sessions: [] });
    return new Admission(hashOf(adminToken), store);
  }

  isAdmin(authorization?: string | null): boolean {
    return bearerHash(authorization) === this.adminHash;
  }

  admits(authorization?: string | null): boolean {
    const given = bearerHash(authorization);
    return given === this.adminHash || unexpired(this.store.value.sessions).some(({ hash }) => hash === given);
  }

  /** Empty for a session that began at another address: a program that now holds that port could pass the proof on. */
  proofFor(sessionName: string, url: string, challenge: string): string {
    const session = unexpired(this.store.value.sessions).find(({ hash }) => hashOf(hash) === sessionName);
    return session?.url === url ? createHmac("sha256", session.hash).update(challenge).digest("hex") : "";
  }

  issueKey(): string {
    const key = newToken();
    this.#keys = withPass(this.#keys, key, KEY_MS);
    return key;
  }

  async startSession(key: string, url: string): Promise<string> {
    const given = hashOf(key);
    const live = unexpired(this.#keys);
    this.#keys = live.filter(({ hash }) => hash !== given);
    if (this.#keys.length === live.length) {
      throw new HushportError("unauthorized", "This link was used already or has expired. Run `hushport open`.");
    }
    const token = newToken();
    await this.store.update((file) => ({ ...file, sessions: withPass(file.sessions, token, SESSION_MS, url) }));
    return token;
  }
}
