import type { Query } from '@tanstack/react-query';
import type { Update } from '../../core/engine/updates';
import { syncWorkspace } from '../captures';
import { engine } from './client';
import { LIVE, queryClient, ROWS, traffic } from './query-client';

/** Asked for this long after one frame, the rows are as fresh as they can be for the next. */
const INTO_FRAME_MS = 9;
/** Cards, lanes and totals cost more to paint than the rows, and nobody follows them frame by frame. */
const REST_PAUSE_MS = 100;
/** From here on rows come with every frame, and each painting of the rest holds some of them up. */
const BUSY_ROWS_PER_SECOND = 100;
/** Nobody can read that many, and painting them would slow their arrival. */
const FLOOD_ROWS_PER_SECOND = 5000;
const PAUSE_AFTER_FAILURE_MS = 500;

const sleep = (milliseconds: number): Promise<void> =>
  new Promise((resolve) => setTimeout(resolve, milliseconds));

/** Asks for news only once the last is shown, so a flood cannot pile up work for the page. */
async function follow(rowsPerSecond: number, show: (news: Update) => Promise<void>): Promise<never> {
  for (let shown: Update | undefined; ;) {
    try {
      const news = await engine.nextUpdate(shown, rowsPerSecond);
      await show(news);
      shown = news;
    } catch (error) {
      // To give up would leave a screen that looks live and is not.
      reportError(error);
      await sleep(PAUSE_AFTER_FAILURE_MS);
    }
  }
}

const askAgain = (predicate: (query: Query) => boolean): Promise<void> =>
  queryClient.invalidateQueries({ predicate }, { cancelRefetch: false });

async function refetch(areRows: boolean): Promise<void> {
  const predicate = ({ queryKey }: Query): boolean =>
    queryKey[0] === LIVE && (queryKey[1] === ROWS) === areRows;
  // An answer that is on its way is waited for, and may be from before the news.
  const underWay = queryClient.getQueryCache().findAll({ predicate, fetchStatus: 'fetching' });
  await askAgain(predicate);
  if (underWay.length > 0) await askAgain((query) => underWay.includes(query));
}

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
