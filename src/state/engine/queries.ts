import { useQuery, type UseQueryOptions } from '@tanstack/react-query';
import type { ConnectionView } from '../../core/engine/connections/view';
import type { RowPlace } from '../../core/engine/operations';
import type { PayloadView, RowContext } from '../../core/engine/rows/detail';
import type { Totals } from '../../core/engine/rows';
import type { Findings } from '../../core/model/checks/findings';
import type { State } from '../../core/model/operations/states';
import { useWorkspace } from '../captures';
import { useView } from '../view';
import { engine } from './client';
import { LIVE, queryClient, traffic } from './query-client';

/** How often the elapsed time of unfinished work is refreshed. */
const CLOCK_TICK_MS = 125;
const SLOW_TICK_MS = 1000;

const REDUCED_MOTION = matchMedia('(prefers-reduced-motion: reduce)');

/** Racing digits are motion too, and a flood leaves no time for them. */
const tickMs = (): number => (REDUCED_MOTION.matches || traffic.isBusy ? SLOW_TICK_MS : CLOCK_TICK_MS);

/**
 * Keeps showing the last answer while the next is on its way, so that nothing flickers. Row numbers and ids start
 * again in each capture, so an answer about another one is never shown.
 */
export function useCaptureQuery<T>(key: unknown[], queryFn: () => Promise<T>): UseQueryOptions<T> {
  const generation = useWorkspace((workspace) => workspace.generation);
  return {
    queryKey: [...key, generation],
    queryFn,
    placeholderData: (data, last) => (last?.queryKey.at(-1) === generation ? data : undefined),
  };
}

/** Runs an engine query. It repeats on a timer while `isTicking` holds, and as the capture grows if its key starts with `LIVE`. */
export function useEngine<T>(
  key: unknown[],
  ask: () => Promise<T>,
  isTicking?: (data: T) => boolean,
): T | undefined {
  return useQuery({
    ...useCaptureQuery(key, ask),
    // The pane's error boundary shows the error.
    throwOnError: true,
    refetchInterval: ({ state: { data } }) => data !== undefined && !!isTicking?.(data) && tickMs(),
  }).data;
}

export const useConnections = (): ConnectionView[] =>
  useEngine([LIVE, 'connections'], () => engine.connections()) ?? [];

/** It never throws, so the page's frame can use it outside an error boundary. */
export const useConnectionsOrNone = (): ConnectionView[] =>
  useQuery(useCaptureQuery([LIVE, 'connections'], () => engine.connections())).data ?? [];

export const useHasConnected = (): boolean => useConnectionsOrNone().length > 0;

const isOpen = ({ phase }: ConnectionView): boolean =>
  phase !== 'connecting' && phase !== 'failed' && phase !== 'closed';

export const useOpenConnections = (): ConnectionView[] => useConnections().filter(isOpen);

/** The connection that the user picked, or else the newest that is open. */
export function activeAmong(all: ConnectionView[], picked: string | undefined): ConnectionView | undefined {
  const open = all.filter(isOpen);
  return open.find(({ id }) => id === picked) ?? open.at(-1);
}

/** A new connection is picked before the next update lists it. Until then, typing would go to the last one's composer. */
useView.subscribe(({ connection }, before) => {
  if (connection !== before.connection)
    void queryClient.invalidateQueries({ queryKey: [LIVE, 'connections'] });
});

/** Its result must not wait for a rush of other calls. */
useView.subscribe(({ selectedOperation }, before) => {
  if (selectedOperation !== before.selectedOperation) void engine.selectOperation(selectedOperation);
});

export function useActiveConnection(): ConnectionView | undefined {
  const picked = useView((view) => view.connection);
  return activeAmong(useConnections(), picked);
}

/**
 * Like `useEngine`, for a query that the user's input can make fail. It returns the error, to show beside that
 * input.
 */
export function useEngineOrProblem<T>(
  key: unknown[],
  ask: () => Promise<T>,
): { data: T | undefined; problem: string | undefined } {
  const { data, error } = useQuery(useCaptureQuery(key, ask));
  return { data: error ? undefined : data, problem: error?.message };
}

export const useTotals = (): Totals | undefined => useEngine([LIVE, 'totals'], () => engine.totals());

export const useFindings = (): Pick<Findings, 'tallies' | 'unobserved'> =>
  useEngine([LIVE, 'findings'], () => engine.findingsSoFar()) ?? { tallies: [], unobserved: [] };

export interface RowDetails {
  context: RowContext;
  payload: PayloadView | null;
  /** False while either is still that of the row that was selected before. */
  isCurrent: boolean;
}

export function useRowDetails(row: number): RowDetails | undefined {
  const context = useEngine([LIVE, 'context', row], () => engine.rowContext(row));
  const body = useEngine(['payload', row], async () => ({ row, payload: await engine.payload(row) }));
  return (
    context &&
    body && { context, payload: body.payload, isCurrent: context.row.row === row && body.row === row }
  );
}

/** The state of the newest operation, or null while there is none. */
export const useLatestState = (): State | null | undefined =>
  useEngine([LIVE, 'latest state'], () => engine.latestState());

/** The selected row's time and operation, which is how the other views know what is selected. */
export function useSelectedPlace(): RowPlace | undefined {
  const row = useView((view) => view.selectedRow);
  return useEngine(['place', row], async () => (row === undefined ? null : engine.placeOf(row))) ?? undefined;
}
