import type { Query } from '@tanstack/react-query';
import type { Update } from '../../core/engine/updates';

import { LIVE, queryClient, ROWS, traffic } from './query-client';

/** Rows that are requested this long after one animation frame are fresh, and still in time for the next. */
const INTO_FRAME_MS = 6;
/** Cards, lanes and totals cost more to paint than the rows, and nobody follows them frame by frame. */
const REST_PAUSE_MS = 100;
/** The first updates after a lull get no such pause, so that a quick call shows as soon as it is answered. */
const PROMPT_UPDATES = 4;
const LULL_MS = 400;
/** Above this rate, rows arrive with every frame, and painting the other views delays them. */
const BUSY_ROWS_PER_SECOND = 100;
/** Above this rate nobody can read the rows, and painting them all would slow their arrival. */
const FLOOD_ROWS_PER_SECOND = 5000;
const PAUSE_AFTER_FAILURE_MS = 500;

type UpdateSource = { nextUpdate(shown: Update | undefined, rowsPerSecond: number): Promise<Update> };

const sleep = (milliseconds: number): Promise<void> =>
  new Promise((resolve) => setTimeout(resolve, milliseconds));

/** Asks the engine for an update only once the last one is painted, so a flood cannot pile up work for the page. */
async function follow(
  engine: UpdateSource,
  rowsPerSecond: number,
  show: (update: Update) => Promise<void>,
): Promise<never> {
  for (let shown: Update | undefined; ;) {
    try {
      const update = await engine.nextUpdate(shown, rowsPerSecond);
      await show(update);
      shown = update;
    } catch (error) {
      // Giving up would leave a screen that looks live and is not.
      reportError(error);
      await sleep(PAUSE_AFTER_FAILURE_MS);
    }
  }
}

const invalidate = (predicate: (query: Query) => boolean): Promise<void> =>
  queryClient.invalidateQueries({ predicate }, { cancelRefetch: false });

async function refetch(areRows: boolean): Promise<void> {
  const predicate = ({ queryKey }: Query): boolean =>
    queryKey[0] === LIVE && (queryKey[1] === ROWS) === areRows;
  // A query that is already in flight is not restarted, and its answer may predate the change, so it runs once more.
  const underWay = queryClient.getQueryCache().findAll({ predicate, fetchStatus: 'fetching' });
  await invalidate(predicate);
  if (underWay.length > 0) await invalidate((query) => underWay.includes(query));
}

/** Refreshes the live queries as the capture grows: the timeline's with every frame, and the others less often. */
export function followEngine(engine: UpdateSource, syncWorkspace: () => Promise<unknown>): void {
  void follow(engine, FLOOD_ROWS_PER_SECOND, async () => {
    await refetch(true);
    await new Promise(requestAnimationFrame);
    await sleep(INTO_FRAME_MS);
  });
  let [sinceLull, shownAt] = [0, 0];
  void follow(engine, BUSY_ROWS_PER_SECOND, async ({ wasHeld }) => {
    traffic.isBusy = wasHeld;
    sinceLull = performance.now() - shownAt > LULL_MS && !wasHeld ? 1 : sinceLull + 1;
    await syncWorkspace();
    await refetch(false);
    shownAt = performance.now();
    if (sinceLull > PROMPT_UPDATES) await sleep(REST_PAUSE_MS);
  });
}
