import { chown, realpath } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { setTimeout } from "node:timers/promises";
import type { Environment } from "../contracts/common.ts";
import { HushportError } from "../contracts/errors.ts";
import { removeAbandonedWrites, writeAtomically } from "../storage/files.ts";
import { type Lock, tryLock } from "../storage/lock.ts";
import { type Paths, resolvePaths } from "../storage/paths.ts";
import { type AuthFileChoice, readAuthText, readTokens } from "./auth-file.ts";
import { readDeclarations } from "./declarations.ts";
import { editAuth } from "./edit-auth.ts";
import { readLastStart } from "./last-start.ts";
import { referenceVariable, tokenFlaw } from "./references.ts";

const LOCK_WAIT_MS = 30_000;

async function waitForLock(paths: Paths): Promise<Lock> {
  for (const deadline = Date.now() + LOCK_WAIT_MS; Date.now() < deadline; await setTimeout(25)) {
    const lock = await tryLock(join(paths.data, "secret-lock"));
    if (lock) return lock;
  }
  throw new HushportError("conflict", "Another `hushport secret` is still writing. Try again when it has ended.");
}

/** The token file that the runtime would choose, for `hushport secret`. */
export class TokenFile {
  private constructor(
    private readonly env: Environment,
    private readonly choice: AuthFileChoice,
    private readonly won: readonly string[],
  ) {}

  static async choose(env: Environment, named?: string): Promise<TokenFile> {
    if (named !== undefined) return new TokenFile(env, { path: resolve(named), named: true }, []);
    const paths = resolvePaths(env);
    const start = await readLastStart(paths);
    return new TokenFile(env, (await readDeclarations(paths, start)).authFile, start.won);
  }

  get path(): string {
    return this.choice.path;
  }

  /** The variable that takes this reference's place, in this shell or in the last runtime. */
  overrideOf(reference: string): string | undefined {
    const variable = referenceVariable(reference);
    return this.env[variable] !== undefined || this.won.includes(variable) ? variable : undefined;
  }

  async list(): Promise<{ ref: string; problem?: string; overriddenBy?: string }[]> {
    return [...(await readTokens(this.choice))].map(([ref, token]) => {
      const [problem, overriddenBy] = [tokenFlaw(token), this.overrideOf(ref)];
      return { ref, ...(problem && { problem }), ...(overriddenBy && { overriddenBy }) };
    });
  }

  async set(reference: string, token: string): Promise<void> {
    const flaw = tokenFlaw(token);
    if (flaw) throw new HushportError("invalid-input", `The token ${flaw}. Nothing was saved.`);
    await this.#rewrite(reference, token);
  }

  remove(reference: string): Promise<void> {
    return this.#rewrite(reference, undefined);
  }

  async #rewrite(reference: string, token: string | undefined): Promise<void> {
    const lock = await waitForLock(resolvePaths(this.env));
    try {
      const file = await readAuthText(this.path);
      const edited = editAuth(this.path, file?.text ?? "", reference, token);
      const target = file ? await realpath(this.path) : this.path;
      await removeAbandonedWrites(dirname(target));
      await writeAtomically(target, edited, file?.text ? file.stats.mode & 0o740 : 0o600);
      // Under sudo, the account that runs Hushport must still be able to read it.
      if (file && process.getuid?.() === 0) await chown(target, file.stats.uid, file.stats.gid);
    } finally {
      await lock.release();
    }
  }
}
