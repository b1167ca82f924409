import * as Result from "effect/Result";
import * as Schema from "effect/Schema";
import type * as SchemaAST from "effect/SchemaAST";
import * as SchemaIssue from "effect/SchemaIssue";
import { HushportError } from "./errors.ts";

export interface Mismatch {
  /** May hold keys that came from the input: use it to find a place, never in a message. */
  readonly path: readonly PropertyKey[];
  /** The path up to the last name that the schema declares, such as `env` or `args.2`. */
  readonly field: string;
  readonly reason: string;
}

const formatIssue = SchemaIssue.makeFormatterStandardSchemaV1({
  leafHook: (issue) => {
    if (issue._tag === "UnexpectedKey") return "Unknown field";
    return issue._tag === "MissingKey" ? "Required" : SchemaIssue.defaultLeafHook(issue);
  },
});

function declaredNames(ast: SchemaAST.AST): PropertyKey[] {
  switch (ast._tag) {
    case "Objects":
      return [
        ...ast.propertySignatures.flatMap(({ name, type }) => [name, ...declaredNames(type)]),
        ...ast.indexSignatures.flatMap(({ type }) => declaredNames(type)),
      ];
    case "Arrays":
      return [...ast.elements, ...ast.rest].flatMap(declaredNames);
    case "Union":
      return ast.types.flatMap(declaredNames);
    default:
      return [];
  }
}

function describeMismatch(ast: SchemaAST.AST, issue: SchemaIssue.Issue): Mismatch {
  const [first] = formatIssue(issue).issues;
  const path = (first?.path ?? []).map((step) => (typeof step === "object" ? step.key : step));
  const declared = new Set(declaredNames(ast));
  const foreign = path.findIndex((step) => typeof step !== "number" && !declared.has(step));
  const field = path.slice(0, foreign === -1 ? undefined : foreign).join(".");
  return { path, field, reason: first?.message ?? "Not valid" };
}

const invalidInput = ({ field, reason }: Mismatch): HushportError =>
  new HushportError("invalid-input", field ? `${field}: ${reason}` : reason, field || undefined);

export interface DecodeOptions {
  readonly strict?: boolean;
  readonly onMismatch?: (mismatch: Mismatch) => HushportError;
}

/** Decodes outside data. The error quotes neither a value nor a key of the input. */
export function decode<T>(schema: Schema.Codec<T, unknown>, input: unknown, options: DecodeOptions = {}): T {
  const result = Schema.decodeUnknownResult(schema)(input, { onExcessProperty: options.strict ? "error" : "ignore" });
  if (Result.isSuccess(result)) return result.success;
  throw (options.onMismatch ?? invalidInput)(describeMismatch(schema.ast, result.failure.issue));
}
