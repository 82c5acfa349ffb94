import { useQuery, type UseQueryOptions } from '@tanstack/react-query';
import type { Report } from '../../core/audit/report/index';
import type { SettingView } from '../../core/engine/connections/index';
import type { ConnectionView } from '../../core/engine/connections/view';
import type { CardWindow } from '../../core/engine/operations/index';
import type { BytesView, PayloadView, RowContext } from '../../core/engine/rows/detail';
import type { Totals } from '../../core/engine/rows/index';
import type { Found, PayloadQuery } from '../../core/engine/rows/payload-search';
import type { Catalog, CatalogItem } from '../../core/model/catalog';
import type { FindingTally, Unobserved } from '../../core/model/checks/findings';
import type { Turn } from '../../core/model/operations/operation';
import { isUnfinished } from '../../core/model/operations/states';
import { useWorkspace } from '../captures';
import { useView } from '../view';
import { engine } from './client';
import { LIVE, traffic } from './query-client';

/** How often the elapsed time of unfinished work is refreshed. */
const CLOCK_TICK_MS = 125;
const REPORT_REFRESH_MS = 1000;

/**
 * Keeps showing the last answer while the next is on its way, so that nothing flickers. Row numbers and ids start
 * again in each capture, so an answer about another one is never shown.
 */
function useCaptureQuery<T>(key: unknown[], queryFn: () => Promise<T>): UseQueryOptions<T> {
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
    refetchInterval: ({ state: { data } }) =>
      data !== undefined && !!isTicking?.(data) && CLOCK_TICK_MS * (traffic.isBusy ? 8 : 1),
  }).data;
}

export const useConnections = (): ConnectionView[] =>
  useEngine([LIVE, 'connections'], () => engine.connections()) ?? [];

/** It never throws, so the page's frame can use it outside an error boundary. */
export const useHasConnected = (): boolean =>
  !!useQuery(useCaptureQuery([LIVE, 'connections'], () => engine.connections())).data?.length;

export const useOpenConnections = (): ConnectionView[] =>
  useConnections().filter(({ phase }) => phase !== 'connecting' && phase !== 'failed' && phase !== 'closed');

/** The connection that the user picked, or else the newest that is open. */
export function useActiveConnection(): ConnectionView | undefined {
  const picked = useView((view) => view.connection);
  const open = useOpenConnections();
  return open.find(({ id }) => id === picked) ?? open.at(-1);
}

export const useCatalog = ({ id, catalogVersion }: ConnectionView): Catalog | undefined =>
  useEngine(['catalog', id, catalogVersion], () => engine.catalog(id));

const NO_METHODS: CatalogItem[] = [];

export const useMethods = (connection: ConnectionView): CatalogItem[] =>
  useEngine([LIVE, 'methods', connection.id], () => engine.methods(connection.id)) ?? NO_METHODS;

export const useSettings = (connection: string): SettingView[] =>
  useEngine([LIVE, 'settings', connection], () => engine.settings(connection)) ?? [];

export const useHistory = (operation: string, turnCount: number): Turn[] =>
  useEngine(['history', operation, turnCount], () => engine.history(operation)) ?? [];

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

export const useCards = (offset: number, limit: number): CardWindow | undefined =>
  useEngine(
    [LIVE, 'cards', offset, limit],
    () => engine.cards(offset, limit),
    ({ cards }) => cards.some(({ state, isLive }) => isLive && isUnfinished(state)),
  );

export const useTotals = (): Totals | undefined => useEngine([LIVE, 'totals'], () => engine.totals());

export const useFindings = (): FindingTally[] => useEngine([LIVE, 'findings'], () => engine.findings()) ?? [];

export const useUnobserved = (): Unobserved[] =>
  useEngine([LIVE, 'unobserved'], () => engine.unobserved()) ?? [];

export const useIsAuditing = (connection: string): boolean =>
  useEngine([LIVE, 'auditing', connection], () => engine.isAuditing(connection)) ?? false;

/** The report reads every exchange, so it is refreshed on a timer instead of with each change. */
export function useReport(connection: string): Report | undefined {
  const query = useCaptureQuery(['report', connection, useIsAuditing(connection)], () =>
    engine.report(connection),
  );
  return useQuery({ ...query, throwOnError: true, refetchInterval: REPORT_REFRESH_MS }).data;
}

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

/** Searches a row's payload. The previous result is returned until the next arrives. */
export function useFound(query: PayloadQuery): { found: Found | undefined; isSearching: boolean } {
  const enabled = query.words !== '';
  const { data, isFetching } = useQuery({
    ...useCaptureQuery(['found', query], () => engine.findInRow(query)),
    enabled,
    staleTime: 0,
    throwOnError: true,
  });
  return { found: enabled ? data : undefined, isSearching: isFetching };
}

export const useResponseTail = (row: number): BytesView | null | undefined =>
  useEngine([LIVE, 'response', row], () => engine.responseTail(row));
