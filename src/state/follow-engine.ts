import { syncWorkspace } from './captures';
import { engine } from './engine';
import { LIVE, queryClient } from './query-client';

const REFRESH_PAUSE_MS = 8;
/** Nobody can read that many rows a frame, and painting them would slow their arrival. */
const FLOOD_ROWS_PER_MS = 5;
const FLOOD_PAUSE_MS = 100;

/** Asks for news only once the last is shown, so a flood cannot pile up work for the page. */
export async function followEngine(): Promise<never> {
  let last = { rows: 0, at: 0 };
  for (let version = 0; ;) {
    version = await engine.nextChange(version);
    const [{ rows }] = await Promise.all([engine.totals(), syncWorkspace()]);
    const isFlood = rows - last.rows > (performance.now() - last.at) * FLOOD_ROWS_PER_MS;
    last = { rows, at: performance.now() };
    await queryClient.invalidateQueries({ queryKey: [LIVE] }, { cancelRefetch: false });
    await new Promise((resolve) => setTimeout(resolve, isFlood ? FLOOD_PAUSE_MS : REFRESH_PAUSE_MS));
  }
}
