import type { Register } from "../context.ts";

// SEAM (moving)
export const registerMoving: Register = () => {};
