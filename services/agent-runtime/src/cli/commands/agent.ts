import type { Register } from "../context.ts";

// SEAM (access)
export const registerAgent: Register = () => {};
