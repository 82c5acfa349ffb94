import type { News } from '../core/engine/news';
import { syncWorkspace } from './captures';
import { engine } from './engine';
import { LIVE, queryClient, ROWS, traffic } from './query-client';

/** Asked for this long after one frame, the rows are as fresh as they can be for the next. */
const INTO_FRAME_MS = 9;
/** Cards, lanes and totals cost more to paint than the rows, and nobody follows them frame by frame. */
const REST_PAUSE_MS = 100;
/** From here on rows come with every frame, and each painting of the rest holds some of them up. */
const BUSY_ROWS_PER_SECOND = 100;
/** Nobody can read that many, and painting them would slow their arrival. */
const FLOOD_ROWS_PER_SECOND = 5000;

const sleep = (milliseconds: number): Promise<void> =>
  new Promise((resolve) => setTimeout(resolve, milliseconds));

/** Asks for news only once the last is shown, so a flood cannot pile up work for the page. */
async function follow(rowsPerSecond: number, show: (news: News) => Promise<void>): Promise<never> {
  for (let news: News | undefined; ;) await show((news = await engine.nextNews(news, rowsPerSecond)));
}

const refetch = (areRows: boolean): Promise<void> =>
  queryClient.invalidateQueries(
    { queryKey: [LIVE], predicate: ({ queryKey }) => (queryKey[1] === ROWS) === areRows },
    { cancelRefetch: false },
  );

export function followEngine(): void {
  void follow(FLOOD_ROWS_PER_SECOND, async () => {
    await refetch(true);
    await new Promise(requestAnimationFrame);
    await sleep(INTO_FRAME_MS);
  });
  void follow(BUSY_ROWS_PER_SECOND, async ({ wasHeld }) => {
    traffic.isBusy = wasHeld;
    await syncWorkspace();
    await refetch(false);
    await sleep(REST_PAUSE_MS);
  });
}
