import type { Input, Output, PlainEndpoint } from "@hushport/agent-runtime/contracts/api";
import { notifyManager, QueryClient, type UseQueryResult, useQuery } from "@tanstack/react-query";
import { call } from "./client";

notifyManager.setScheduler(queueMicrotask);

// The runtime is local, so the browser's idea of being offline means nothing here.
export const queryClient = new QueryClient({
  defaultOptions: {
    queries: { networkMode: "always", retry: false, refetchOnWindowFocus: false, gcTime: 60_000 },
    mutations: { networkMode: "always", gcTime: 0 },
  },
});

export function useApi<E extends PlainEndpoint>(
  endpoint: E,
  input: Input<E>,
  options: { gcTime?: number; staleTime?: number; refetchInterval?: number; refetchOnWindowFocus?: boolean } = {},
): UseQueryResult<Output<E>> {
  return useQuery({ queryKey: [endpoint, input], queryFn: ({ signal }) => call(endpoint, input, signal), ...options });
}

export const cached = <E extends PlainEndpoint>(endpoint: E, input: Input<E>): Output<E> | undefined =>
  queryClient.getQueryData([endpoint, input]);

export async function remember<E extends PlainEndpoint>(endpoint: E, input: Input<E>, data: Output<E>): Promise<void> {
  const overtaken = queryClient.isFetching({ queryKey: [endpoint, input] }) > 0;
  await queryClient.cancelQueries({ queryKey: [endpoint, input] });
  queryClient.setQueryData([endpoint, input], data);
  if (overtaken) void refresh(endpoint);
}

export async function refresh(...stale: PlainEndpoint[]): Promise<void> {
  const filter = {
    predicate: ({ queryKey }: { queryKey: readonly unknown[] }) => stale.some((e) => e === queryKey[0]),
  };
  // Invalidating alone would join a first read that began before the change.
  await queryClient.cancelQueries(filter);
  await queryClient.invalidateQueries(filter);
}
