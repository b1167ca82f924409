import * as Redacted from "effect/Redacted";
import type { Environment } from "../contracts/common.ts";
import { asHushportError, HushportError } from "../contracts/errors.ts";
import type { ManagedDetails } from "../contracts/managed.ts";
import type { Declarations, TokenNeed } from "./declarations.ts";
import type { LastStart } from "./last-start.ts";
import { invalidReference, tokenFlaw, variableSource } from "./references.ts";

export type Resolution = Pick<ManagedDetails, "tokens" | "tokenSources" | "failure">;
export type VariableUse = Pick<LastStart, "won" | "unset">;
type Snapshot = ReadonlyMap<string, string> | HushportError;

const ANONYMOUS: Resolution = { tokens: [], tokenSources: [] };
const failed = (failure: HushportError): Resolution => ({ ...ANONYMOUS, failure });
const unavailable = (message: string): Resolution => failed(new HushportError("secret-unavailable", message));

function fromSource(source: string, token: string): Resolution {
  const flaw = tokenFlaw(token);
  if (!flaw) return { tokens: [Redacted.make(token)], tokenSources: [source] };
  const message = `The token from ${source} ${flaw}. Correct it, then run \`hushport restart\`.`;
  return { ...unavailable(message), tokenSources: [source] };
}

/** Resolves tokens against one environment and one reading of the token file. */
export class TokenResolver {
  readonly #won: Set<string>;
  readonly #unset: Set<string>;

  private constructor(
    private readonly env: Environment,
    private readonly path: string,
    private readonly snapshot: Snapshot,
    private readonly held: VariableUse,
  ) {
    this.#won = new Set(held.won);
    this.#unset = new Set();
  }

  /** `held` is what earlier starts decided, and what this one may not change. */
  static async open(env: Environment, declared: Declarations, held: VariableUse): Promise<TokenResolver> {
    const { servers, agents, authFile } = declared;
    const usesFile = [...servers, ...agents].some(({ needs }) => needs.some(({ kind }) => kind === "reference"));
    const snapshot = usesFile
      ? await (await import("./auth-file.ts")).readTokens(authFile).catch(asHushportError)
      : new Map();
    return new TokenResolver(env, authFile.path, snapshot, held);
  }

  get brokenFile(): HushportError | undefined {
    return this.snapshot instanceof HushportError ? this.snapshot : undefined;
  }

  get variableUse(): VariableUse {
    return { won: [...this.#won], unset: [...this.#unset] };
  }

  resolve(needs: readonly TokenNeed[]): Resolution {
    const each = needs.map((need) => this.#resolveOne(need));
    const tokenSources = each.flatMap((one) => one.tokenSources);
    const failure = each.find((one) => one.failure)?.failure;
    return failure
      ? { tokens: [], tokenSources, failure }
      : { tokens: each.flatMap((one) => one.tokens), tokenSources };
  }

  #resolveOne(need: TokenNeed): Resolution {
    if (need.variable === undefined) {
      const rule = "token_env must name a variable that starts with HUSHPORT_, in capitals, digits and _.";
      return failed(need.kind === "bad-reference" ? invalidReference() : new HushportError("invalid-reference", rule));
    }
    const { variable } = need;
    const isPassedOver = need.kind !== "token_env" && this.held.unset.includes(variable);
    const value = isPassedOver ? undefined : this.env[variable];
    if (need.kind === "flag" ? value : value !== undefined) {
      this.#won.add(variable);
      return fromSource(variableSource(variable), value ?? "");
    }
    if (need.kind === "token_env") return unavailable(`${variable} is not set. Set it, then run \`hushport restart\`.`);
    if (this.held.won.includes(variable)) {
      return unavailable(
        `${variable} supplied this token last time, and the runtime was now started without it. ` +
          "Run `hushport restart` or `hushport serve`: with the variable to use it, or without to give it up.",
      );
    }
    const resolution = need.kind === "reference" ? this.#fromFile(need.reference, variable) : ANONYMOUS;
    if (!resolution.failure) this.#unset.add(variable);
    return resolution;
  }

  #fromFile(reference: string, variable: string): Resolution {
    if (this.snapshot instanceof HushportError) return failed(this.snapshot);
    const token = this.snapshot.get(reference);
    if (token !== undefined) return fromSource(`mcp.${reference}.token in ${this.path}`, token);
    return unavailable(
      `There is no token ${reference} in ${this.path}. ` +
        `Run \`hushport secret set ${reference}\` or set ${variable}, then run \`hushport restart\`.`,
    );
  }
}
