import * as Schema from "effect/Schema";

export const Id = Schema.String.check(
  Schema.isPattern(/^[a-z0-9][a-z0-9_-]{0,63}$/, {
    message: "Use up to 64 lower-case letters, digits, - and _, starting with a letter or digit",
  }),
);

export const Strings = Schema.Array(Schema.String);
export const StringRecord = Schema.Record(Schema.String, Schema.String);
export const JsonObject = Schema.Record(Schema.String, Schema.Unknown);
export type JsonObject = typeof JsonObject.Type;

export const Nothing = Schema.Struct({});
export const ById = Schema.Struct({ id: Schema.String });
export const Done = Schema.Struct({ ok: Schema.Literal(true) });

export const Problem = Schema.Struct({
  code: Schema.String,
  message: Schema.String,
  field: Schema.optionalKey(Schema.String),
});
export type Problem = typeof Problem.Type;

export const Failed = Schema.Struct({ ok: Schema.Literal(false), error: Problem });

/** The environment that Hushport was given. Only an entry point reads `process.env`. */
export type Environment = Readonly<Record<string, string | undefined>>;
