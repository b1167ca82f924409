import * as Schema from "effect/Schema";
import { StringRecord, Strings } from "./common.ts";

/** A bridge's first line. The runtime answers with `{}` or `{"error"}`, and from then on both speak MCP. */
export const BridgeHello = Schema.Struct({
  agent: Schema.String,
  connector: Schema.optionalKey(Schema.String),
  except: Strings,
  cwd: Schema.String,
  env: StringRecord,
  resumed: Schema.Boolean,
});
export type BridgeHello = typeof BridgeHello.Type;
