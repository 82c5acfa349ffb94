import { notifyManager, QueryClient } from '@tanstack/react-query';

/** Queries under this key are refetched whenever the capture grows. */
export const LIVE = 'live';

/** The second part of the key of the timeline's queries, which are refreshed most often. */
export const ROWS = 'rows';

/** During a flood, queries are repeated less often. */
export const traffic = { isBusy: false };

// By default React Query delivers an answer on a timer, which may miss the next frame.
notifyManager.setScheduler(queueMicrotask);

export const queryClient = new QueryClient({
  defaultOptions: {
    // The engine is local, so being offline does not affect it, and a retry would only fail again.
    queries: { networkMode: 'always', retry: false, staleTime: Infinity, gcTime: 0 },
    mutations: { networkMode: 'always' },
  },
});
