import { PROOF_PATH, proofHeaders } from "@hushport/agent-runtime/contracts/proof";

const PROOF_MS = 10_000;

const bytes = (text: string): Uint8Array<ArrayBuffer> => new TextEncoder().encode(text);
const hex = (data: ArrayBuffer): string =>
  Array.from(new Uint8Array(data), (byte) => byte.toString(16).padStart(2, "0")).join("");
const hashOf = async (text: string): Promise<string> => hex(await crypto.subtle.digest("SHA-256", bytes(text)));

async function sign(secret: string, text: string): Promise<string> {
  const key = await crypto.subtle.importKey("raw", bytes(secret), { name: "HMAC", hash: "SHA-256" }, false, ["sign"]);
  return hex(await crypto.subtle.sign("HMAC", key, bytes(text)));
}

/** Has whatever holds the port show that it knows the token's hash, and sends it neither. */
export async function whoAnswers(token: string): Promise<"our-runtime" | "another-runtime" | "nobody"> {
  const hash = await hashOf(token);
  const challenge = crypto.randomUUID();
  const response = await fetch(PROOF_PATH, {
    cache: "no-store",
    redirect: "error",
    signal: AbortSignal.timeout(PROOF_MS),
    headers: { [proofHeaders.challenge]: challenge, [proofHeaders.session]: await hashOf(hash) },
  }).catch(() => undefined);
  if (!response?.headers.has(proofHeaders.version)) return "nobody";
  return response.headers.get(proofHeaders.proof) === (await sign(hash, challenge)) ? "our-runtime" : "another-runtime";
}
