import type { EngineContext } from '../context';
import type { LaneApi } from './lanes';
import type { SequenceApi } from './sequence';
import type { StatisticsApi } from './statistics';

export type OverviewApi = LaneApi & SequenceApi & StatisticsApi;

function once<T>(load: () => Promise<T>): () => Promise<T> {
  let loading: Promise<T> | undefined;
  return () => (loading ??= load());
}

/** Each overview is loaded when it is first asked for, and reads the rows only while it is being asked. */
export function overviewApi(context: EngineContext): OverviewApi {
  const lanes = once(async () => (await import('./lanes')).laneApi(context));
  const sequence = once(async () => (await import('./sequence')).sequenceApi(context));
  const statistics = once(async () => (await import('./statistics')).statisticsApi(context));
  return {
    lanes: async (...query) => (await lanes()).lanes(...query),
    laneOf: async (...query) => (await lanes()).laneOf(...query),
    familyOf: async (...query) => (await lanes()).familyOf(...query),
    laneStep: async (...query) => (await lanes()).laneStep(...query),
    sequence: async (...query) => (await sequence()).sequence(...query),
    arrowOf: async (...query) => (await sequence()).arrowOf(...query),
    arrowStep: async (...query) => (await sequence()).arrowStep(...query),
    mermaid: async (...query) => (await sequence()).mermaid(...query),
    statistics: async (...query) => (await statistics()).statistics(...query),
  };
}
