import type { Register } from "../context.ts";

// SEAM (oauth)
export const registerSignIn: Register = () => {};
