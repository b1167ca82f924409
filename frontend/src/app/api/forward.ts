import { forwardToRuntime } from "@hushport/agent-runtime/contracts/live-api";

export const GET = forwardToRuntime;
export const POST = forwardToRuntime;
export const PATCH = forwardToRuntime;
export const PUT = forwardToRuntime;
export const DELETE = forwardToRuntime;
