import type { CallOutcome, CallRequest, Progress } from "@hushport/agent-runtime/contracts/catalogue";
import { useEffect, useRef, useState } from "react";
import { stream } from "@/api/client";

export type CallState =
  | { phase: "running"; progress?: Progress }
  | { phase: "cancelled" }
  | { phase: "ended"; outcome: CallOutcome; ms: number };

interface ToolCall {
  state?: CallState;
  run(request: CallRequest): Promise<void>;
  cancel(): void;
}

export function useToolCall(): ToolCall {
  const [state, setState] = useState<CallState>();
  const open = useRef<AbortController>(undefined);
  useEffect(() => () => open.current?.abort(), []);

  async function run(request: CallRequest): Promise<void> {
    open.current = new AbortController();
    const { signal } = open.current;
    const started = performance.now();
    let outcome: CallOutcome = { ok: false, error: { code: "internal", message: "The call ended with no answer." } };
    setState({ phase: "running" });
    try {
      for await (const line of stream("POST /api/agent/connectors/call/stream", request, signal)) {
        if ("ok" in line) outcome = line;
        else setState({ phase: "running", progress: line });
      }
    } catch (error) {
      if (error instanceof Error) outcome = { ok: false, error: { code: "internal", message: error.message } };
    }
    setState(signal.aborted ? { phase: "cancelled" } : { phase: "ended", outcome, ms: performance.now() - started });
  }

  return { state, run, cancel: () => open.current?.abort() };
}
