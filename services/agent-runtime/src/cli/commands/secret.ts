import type { Register } from "../context.ts";

// SEAM (managed)
export const registerSecret: Register = () => {};
