import * as Schema from "effect/Schema";
import { ConnectorInput } from "../connector-contract.ts";
import { JsonObject } from "../contracts/common.ts";
import { damagedFile, decodeFile } from "../storage/json-file.ts";

const optional = Schema.optionalKey;

const Entries = Schema.Struct({ connectors: Schema.Array(JsonObject) });
const Written = Schema.Struct({
  connectors: Schema.Array(
    Schema.Struct({
      ...ConnectorInput.fields,
      permissionReviewed: optional(Schema.Boolean),
      disabled: optional(Schema.Boolean),
    }),
  ),
});
type Entry = (typeof Written.Type)["connectors"][number];

const knownFields = new Set(Object.keys(Written.fields.connectors.value.fields));
const soundsLikeALimit = /allow|deny|denied|abled|tool|block|clude|permi/i;

/** Local Studio gives no tool to a connector whose review is missing, or was passed without a list. */
function withoutWidening({ permissionReviewed, disabled, ...entry }: Entry): ConnectorInput {
  const isUnreviewed = permissionReviewed === false || (permissionReviewed === true && !entry.allowTools);
  return { ...entry, ...(isUnreviewed && { allowTools: [] }), ...((isUnreviewed || disabled) && { enabled: false }) };
}

/** Dropping a field such as `allowedTools` would open what its writer meant to close. */
function checkNoUnknownLimit(path: string, json: unknown): void {
  const isUnknownLimit = (field: string): boolean => !knownFields.has(field) && soundsLikeALimit.test(field);
  const index = decodeFile(path, Entries, json).connectors.findIndex((entry) =>
    Object.keys(entry).some(isUnknownLimit),
  );
  if (index === -1) return;
  const reason =
    "it has an unknown field that may limit access, and the known ones are allowTools, denyTools and enabled";
  throw damagedFile(path, `connectors.${index}`, reason);
}

/** The connectors of a file, which a person or Local Studio may have written. */
export function entriesOf(path: string, json: object): ConnectorInput[] {
  if (Object.keys(json).length === 0) return [];
  checkNoUnknownLimit(path, json);
  return decodeFile(path, Written, json).connectors.map(withoutWidening);
}
