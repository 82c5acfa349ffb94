import { QueryClient } from '@tanstack/react-query';
import { engine } from './engine';

/** Queries under this key are asked again whenever the capture grows. */
export const LIVE = 'live';

const REFRESH_PAUSE_MS = 16;

export const queryClient = new QueryClient({
  defaultOptions: {
    // The engine is local: being offline means nothing to it, and its errors are not passing ones.
    queries: { networkMode: 'always', retry: false, staleTime: Infinity, gcTime: 0 },
    mutations: { networkMode: 'always' },
  },
});

/** Asks for news only once the last is shown, so a flood cannot pile up work for the page. */
export async function followEngine(): Promise<never> {
  for (let version = 0; ;) {
    version = await engine.nextChange(version);
    await queryClient.invalidateQueries({ queryKey: [LIVE] }, { cancelRefetch: false });
    await new Promise((resolve) => setTimeout(resolve, REFRESH_PAUSE_MS));
  }
}
