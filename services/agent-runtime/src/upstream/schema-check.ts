import { Ajv } from "ajv";

export function compiles(schema: object): boolean {
  try {
    return Boolean(new Ajv({ strict: false, validateSchema: false, meta: false, logger: false }).compile(schema));
  } catch {
    return false;
  }
}
