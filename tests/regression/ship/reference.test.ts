import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { AjvJsonSchemaValidator } from "@modelcontextprotocol/sdk/validation/ajv";
import { generatedPages } from "../../../scripts/reference/pages.ts";
import { root } from "../support/hushport.ts";

const read = (path: string) => readFileSync(join(root, path), "utf8");

test.each(Object.entries(generatedPages()))("%s is what `npm run docs` writes", (path, text) => {
  expect(read(path)).toBe(text);
});

test.each(["settings", "auth"])("the JSON Schema of %s.yaml takes the example and no unknown field", (name) => {
  const validate = new AjvJsonSchemaValidator().getValidator(JSON.parse(read(`docs/schemas/${name}.schema.json`)));
  const example = Bun.YAML.parse(read(`docs/examples/${name}.yaml`));
  expect(validate(example).valid).toBe(true);
  expect(validate({ ...example, unknown: 1 }).valid).toBe(false);
});
