import * as Schema from "effect/Schema";
import { type JsonObject, Strings } from "../../contracts/common.ts";
import { decode, type Mismatch } from "../../contracts/decode.ts";
import { HushportError } from "../../contracts/errors.ts";
import { isObject } from "../../protocol/json-rpc.ts";
import { splitCommandLine } from "./command-line.ts";

const maybe = <S extends Schema.Top>(schema: S) => Schema.optionalKey(Schema.NullOr(schema));
const Scalar = Schema.Union([Schema.String, Schema.Number, Schema.Boolean, Schema.BigInt]);
const Values = Schema.Record(Schema.String, Schema.NullOr(Scalar));
const launch = { args: maybe(Schema.Array(Scalar)), env: maybe(Values) };

/** What says how to reach the server. A move replaces these, and leaves the entry's other keys. */
const connection = {
  ...launch,
  type: maybe(Schema.String),
  transportType: maybe(Schema.String),
  command: maybe(
    Schema.Union([Schema.String, Schema.Array(Scalar), Schema.Struct({ path: Schema.String, ...launch })]),
  ),
  environment: maybe(Values),
  envFile: maybe(Schema.String),
  cwd: maybe(Schema.String),
  url: maybe(Schema.String),
  serverUrl: maybe(Schema.String),
  httpUrl: maybe(Schema.String),
  headers: maybe(Values),
  http_headers: maybe(Values),
  env_http_headers: maybe(Values),
  bearer_token: maybe(Schema.String),
  bearer_token_env_var: maybe(Schema.String),
};
const signInKeys = ["oauth", "auth", "scopes", "oauth_resource"];
export const connectionKeys: readonly string[] = [...Object.keys(connection), ...signInKeys];

const WrittenEntry = Schema.Struct({
  ...connection,
  env_vars: maybe(Schema.Array(Schema.Union([Schema.String, Schema.Struct({ name: Schema.String })]))),
  enabled: maybe(Schema.Boolean),
  disabled: maybe(Schema.Boolean),
  enabled_tools: maybe(Strings),
  includeTools: maybe(Strings),
  disabled_tools: maybe(Strings),
  excludeTools: maybe(Strings),
  disabledTools: maybe(Strings),
  tools: maybe(Schema.Union([Strings, Schema.Record(Schema.String, Schema.Unknown)])),
});
type WrittenEntry = typeof WrittenEntry.Type;

/** Settings that only the agent can honour: without them the server would run with more rights, or elsewhere. */
const agentOnlyKeys = ["sandboxEnabled", "headersHelper", "http_headers_helper", "targetServiceAccount", "remote"];

type Texts = Readonly<Record<string, string>>;

/** One entry in any agent's spelling, with its variables not yet resolved. */
export interface ServerEntry {
  readonly command?: string;
  readonly args: readonly string[];
  readonly env: Texts;
  readonly envFile?: string;
  readonly cwd?: string;
  readonly passEnv: readonly string[];
  readonly url?: string;
  readonly headers: Texts;
  readonly enabled: boolean;
  readonly allowTools?: readonly string[];
  readonly denyTools: readonly string[];
  readonly agentOnlyKey?: string;
}

const shapes: readonly [RegExp, string][] = [
  [/^(env|environment|\w*headers)$/, "an object whose values are text. Put a nested object in quotes, as JSON text"],
  [/^(args|env_vars|\w*[tT]ools)$/, 'a list of texts, such as ["one", "two"]'],
  [/^(en|dis)abled$/, "true or false, without quotes"],
];

function misshapen({ field }: Mismatch): HushportError {
  const [name = ""] = field.split(".");
  const shape = shapes.find(([names]) => names.test(name))?.[1] ?? "text in quotes";
  return new HushportError("invalid-input", `Its ${name} should be ${shape}.`, name);
}

function asText(value: unknown): string {
  if (typeof value !== "number" || Math.abs(value) <= Number.MAX_SAFE_INTEGER) return String(value);
  throw new HushportError("invalid-input", "It has a number that is too long to be read exactly. Put it in quotes.");
}

function texts(values: typeof Values.Type | null | undefined, spell = asText): Texts {
  return Object.fromEntries(Object.entries(values ?? {}).flatMap(([key, v]) => (v === null ? [] : [[key, spell(v)]])));
}

function launchOf({ command, args, env, environment }: WrittenEntry): Pick<ServerEntry, "command" | "args" | "env"> {
  const nested = isObject(command) && "path" in command ? command : undefined;
  // Cursor takes a whole command line as the command.
  const line = typeof command === "string" && /^\s*[\w.-]+[ =]/.test(command) ? splitCommandLine(command) : undefined;
  const words = nested ? [nested.path, ...(nested.args ?? [])] : [line?.words ?? command ?? "", args ?? []].flat();
  const [first, ...rest] = words.map(asText);
  const variables = texts({ ...environment, ...env, ...nested?.env, ...line?.env });
  return { command: first?.trim() || undefined, args: rest, env: variables };
}

function headersOf(entry: WrittenEntry): Texts {
  const token = entry.bearer_token_env_var ? `\${env:${entry.bearer_token_env_var}}` : entry.bearer_token;
  const headers = Object.entries({
    ...texts({ ...entry.headers, ...entry.http_headers }),
    ...texts(entry.env_http_headers, (name) => `\${env:${name}}`),
    ...(token && { Authorization: `Bearer ${token}` }),
  });
  return Object.fromEntries(new Map(headers.map((header) => [header[0].toLowerCase(), header])).values());
}

function allowedTools({ enabled_tools, includeTools, tools }: WrittenEntry): readonly string[] | undefined {
  const listed = Array.isArray(tools) && !tools.includes("*") ? tools : undefined;
  return enabled_tools ?? includeTools?.map((tool) => tool.split("(")[0] ?? tool) ?? listed;
}

export const namesVariables = (entry: unknown): boolean =>
  isObject(entry) && Boolean(entry.bearer_token_env_var || entry.env_http_headers);

export function readEntry(value: unknown): ServerEntry {
  if (!isObject(value)) throw new HushportError("invalid-input", "It should be an object with a command or a url.");
  const entry = decode(WrittenEntry, value, { onMismatch: misshapen });
  const started = launchOf(entry);
  const url = (entry.httpUrl || entry.serverUrl || entry.url)?.trim() || undefined;
  const isRemote = url !== undefined && (!started.command || /http|sse|remote/i.test(entry.type ?? ""));
  const written: JsonObject = value;
  return {
    ...(isRemote ? { url, args: [], env: {} } : started),
    ...(!isRemote && { envFile: entry.envFile || undefined, cwd: entry.cwd || undefined }),
    headers: isRemote ? headersOf(entry) : {},
    passEnv: (entry.env_vars ?? []).map((item) => (typeof item === "string" ? item : item.name)),
    enabled: entry.enabled !== false && entry.disabled !== true,
    allowTools: allowedTools(entry),
    denyTools: [entry.disabled_tools, entry.excludeTools, entry.disabledTools].flatMap((names) => names ?? []),
    agentOnlyKey: agentOnlyKeys.find((key) => written[key]),
  };
}
