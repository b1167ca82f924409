import { type Dispatch, type SetStateAction, useEffect, useState } from "react";
import { connection } from "@/api/client";

const kept = new Map<string, unknown>();

/** State that waits in memory while an outage has the screens taken down. */
export function useKeptState<T>(name: string, initial: T): [T, Dispatch<SetStateAction<T>>] {
  const [value, setValue] = useState(() => (kept.has(name) ? (kept.get(name) as T) : initial));
  useEffect(() => {
    kept.delete(name);
    return () => {
      if (connection.get() !== "ready") kept.set(name, value);
    };
  }, [name, value]);
  return [value, setValue];
}
