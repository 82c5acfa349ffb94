import { notifyManager, QueryClient } from '@tanstack/react-query';

/** Queries under this key are asked again whenever the capture grows. */
export const LIVE = 'live';

/** Under `LIVE`, the timeline's own, which are asked most often. */
export const ROWS = 'rows';

/** While rows pour in, everything is asked less often. */
export const traffic = { isBusy: false };

// By default an answer waits for a timer, and may miss its frame.
notifyManager.setScheduler(queueMicrotask);

export const queryClient = new QueryClient({
  defaultOptions: {
    // The engine is local: being offline means nothing to it, and its errors are not passing ones.
    queries: { networkMode: 'always', retry: false, staleTime: Infinity, gcTime: 0 },
    mutations: { networkMode: 'always' },
  },
});
