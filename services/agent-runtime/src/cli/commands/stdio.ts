import type { Register } from "../context.ts";

// SEAM (lead)
export const registerStdio: Register = () => {};
