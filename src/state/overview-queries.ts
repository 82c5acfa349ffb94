import type { RowPlace } from '../core/engine/operations';
import type { LaneQuery, LaneWindow } from '../core/engine/overviews/lanes';
import type { SequenceWindow } from '../core/engine/overviews/sequence/index';
import type { StatisticsQuery, StatisticsWindow } from '../core/engine/overviews/statistics/index';
import type { State } from '../core/model/operations/states';
import { engine } from './engine';
import { useEngine } from './queries';
import { LIVE } from './query-client';
import { useView } from './view';

/** Of the newest operation; null while there is none. */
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
