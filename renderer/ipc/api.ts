import { keepPreviousData, QueryClient, useQuery, type UseQueryOptions } from '@tanstack/react-query';
import type { ArgsOf, Bridge, RequestName, ResultOf } from '../../shared/ipc.ts';

declare global {
  interface Window {
    artkiln: Bridge;
  }
}

// The main process says when anything changes, and "offline" is how this app always runs.
export const queryClient = new QueryClient({
  defaultOptions: {
    // A failed query is thrown to its pane, which shows the error.
    queries: { staleTime: Infinity, gcTime: 20_000, retry: false, networkMode: 'always', throwOnError: true },
  },
});

/** That of the library which this page shows. */
let opening: number | undefined;

export async function call<Name extends RequestName>(name: Name, ...args: ArgsOf<Name>): Promise<ResultOf<Name>> {
  const reply = await window.artkiln.request(name, args, opening);
  // Another library has been opened, and the page is about to be loaded again.
  if (reply.opening !== (opening ??= reply.opening)) return new Promise(() => {});
  if ('error' in reply) throw new Error(reply.error);
  return reply.value;
}

export function queryFor<Name extends RequestName>(name: Name, ...args: ArgsOf<Name>): UseQueryOptions<ResultOf<Name>> {
  return { queryKey: [name, ...args], queryFn: () => call(name, ...args) };
}

/** The answer to a request, kept fresh. While new arguments are being answered, the last answer stays. */
export function useLive<Name extends RequestName>(name: Name, ...args: ArgsOf<Name>): ResultOf<Name> | undefined {
  return useQuery({ ...queryFor(name, ...args), placeholderData: keepPreviousData }).data;
}

/** It cannot change while the page lives, since opening anything else loads the page again. */
export function isProject(): boolean {
  const state = queryClient.getQueryData<ResultOf<'libraryState'>>(['libraryState']);
  return !!state?.open && state.isProject;
}
