import { AuthFile, SettingsFile } from "@hushport/agent-runtime/managed/file-schemas";
import * as Schema from "effect/Schema";
import { apiReference } from "./api.ts";
import { cliReference } from "./cli.ts";

function jsonSchema(file: Schema.Top): string {
  const { schema, definitions } = Schema.toJsonSchemaDocument(file, { onExcessProperty: "error" });
  const document = { $schema: "https://json-schema.org/draft/2020-12/schema", ...schema, $defs: definitions };
  return `${JSON.stringify(document, null, 2)}\n`;
}

/** Each generated file's text, by its path from the project's root. */
export function generatedPages(): Record<string, string> {
  return {
    "docs/cli.md": cliReference(),
    "docs/api.md": apiReference(),
    "docs/schemas/settings.schema.json": jsonSchema(SettingsFile),
    "docs/schemas/auth.schema.json": jsonSchema(AuthFile),
  };
}
