import { asHushportError } from "../contracts/errors.ts";
import { splitServerUrl } from "../secrets/server-url.ts";

export function urlProblem(url: string): string | undefined {
  try {
    splitServerUrl(url);
    return undefined;
  } catch (error) {
    return asHushportError(error).message.replace(/\.$/, "");
  }
}
