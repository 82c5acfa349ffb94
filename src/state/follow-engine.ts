import { syncWorkspace } from './captures';
import { engine } from './engine';
import { LIVE, queryClient, ROWS, traffic } from './query-client';

const ROWS_PAUSE_MS = 4;
/** Cards, lanes and totals cost as much to paint as the rows, and nobody follows them frame by frame. */
const REST_PAUSE_MS = 100;
/** Nobody can read that many rows a frame, and painting them would slow their arrival. */
const FLOOD_ROWS_PER_MS = 5;
const FLOOD_PAUSE_MS = 250;

/** Asks for news only once the last is shown, so a flood cannot pile up work for the page. */
async function follow(pause: number, refresh: () => Promise<unknown>): Promise<never> {
  for (let version = 0; ;) {
    version = await engine.nextChange(version);
    await refresh();
    await new Promise((resolve) => setTimeout(resolve, traffic.isFlood ? FLOOD_PAUSE_MS : pause));
  }
}

const refetch = (areRows: boolean): Promise<void> =>
  queryClient.invalidateQueries(
    { queryKey: [LIVE], predicate: ({ queryKey }) => (queryKey[1] === ROWS) === areRows },
    { cancelRefetch: false },
  );

export function followEngine(): void {
  let last = { rows: 0, at: 0 };
  void follow(ROWS_PAUSE_MS, () => refetch(true));
  void follow(REST_PAUSE_MS, async () => {
    // The status bar tells of a failure. Here it would end every pane's news.
    const [{ rows }] = await Promise.all([engine.totals().catch(() => last), syncWorkspace()]);
    traffic.isFlood = rows - last.rows > (performance.now() - last.at) * FLOOD_ROWS_PER_MS;
    last = { rows, at: performance.now() };
    await refetch(false);
  });
}
