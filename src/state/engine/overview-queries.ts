import type { ListingView, Subject } from '../../core/engine/compare/index';
import type { Comparison } from '../../core/engine/compare/messages';
import type { RowPlace } from '../../core/engine/operations/index';
import type { LaneQuery, LaneWindow } from '../../core/engine/overviews/lanes';
import type { SequenceWindow } from '../../core/engine/overviews/sequence/index';
import type { StatisticsQuery, StatisticsWindow } from '../../core/engine/overviews/statistics/index';
import type { RowView } from '../../core/engine/rows/row-view';
import type { State } from '../../core/model/operations/states';
import { useView } from '../view';
import { engine } from './client';
import { useConnections, useEngine } from './queries';
import { LIVE } from './query-client';

/** The state of the newest operation, or null while there is none. */
export const useLatestState = (): State | null | undefined =>
  useEngine([LIVE, 'latest state'], () => engine.latestState());

/** The selected row's time and operation, which is how the other views know what is selected. */
export function useSelectedPlace(): RowPlace | undefined {
  const row = useView((view) => view.selectedRow);
  return useEngine(['place', row], async () => (row === undefined ? null : engine.placeOf(row))) ?? undefined;
}

export const useLanes = (query: LaneQuery): LaneWindow | undefined =>
  useEngine(
    [LIVE, 'lanes', query],
    () => engine.lanes(query),
    ({ isMoving }) => isMoving,
  );

export const useSequence = (
  filter: string,
  offset: number | 'tail',
  limit: number,
): SequenceWindow | undefined =>
  useEngine(
    [LIVE, 'sequence', filter, offset, limit],
    () => engine.sequence(filter, offset, limit),
    ({ isReading }) => isReading,
  );

export const useStatistics = (query: StatisticsQuery): StatisticsWindow | undefined =>
  useEngine(
    [LIVE, 'statistics', query],
    () => engine.statistics(query),
    ({ unread }) => unread > 0,
  );

const useCatalogVersions = (): number =>
  useConnections().reduce((sum, { catalogVersion }) => sum + catalogVersion, 0);

export const useListings = (): ListingView[] | undefined =>
  useEngine(['listings', useCatalogVersions()], () => engine.listings());

export const useRowOutline = (row: number): RowView | undefined =>
  useEngine(['outline', row], () => engine.rowOutline(row));

export function useComparison(
  subject: Subject,
  a: number,
  b: number,
  ignoresOrder: boolean,
): Comparison | undefined {
  // A listing may still be getting its pages.
  const versions = [useCatalogVersions(), useConnections().some(({ isLoadingCatalog }) => isLoadingCatalog)];
  return useEngine(['comparison', subject, a, b, ignoresOrder, subject === 'catalogs' && versions], () =>
    engine.compare(subject, a, b, ignoresOrder),
  );
}
