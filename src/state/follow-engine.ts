import { syncWorkspace } from './captures';
import { engine } from './engine';
import { LIVE, queryClient } from './query-client';

const REFRESH_PAUSE_MS = 16;

/** Asks for news only once the last is shown, so a flood cannot pile up work for the page. */
export async function followEngine(): Promise<never> {
  for (let version = 0; ;) {
    version = await engine.nextChange(version);
    await syncWorkspace();
    await queryClient.invalidateQueries({ queryKey: [LIVE] }, { cancelRefetch: false });
    await new Promise((resolve) => setTimeout(resolve, REFRESH_PAUSE_MS));
  }
}
