import type { EngineContext } from './context';
import type { LaneApi } from './overviews/lanes';
import type { SequenceApi } from './overviews/sequence';
import type { StatisticsApi } from './overviews/statistics';

export type OverviewApi = LaneApi & SequenceApi & StatisticsApi;

function once<T>(load: () => Promise<T>): () => Promise<T> {
  let loading: Promise<T> | undefined;
  return () => (loading ??= load());
}

/** Each overview is loaded when it is first asked for, and reads the rows only while it is being asked. */
export function overviewApi(context: EngineContext): OverviewApi {
  const lanes = once(async () => (await import('./overviews/lanes')).laneApi(context));
  const sequence = once(async () => (await import('./overviews/sequence')).sequenceApi(context));
  const statistics = once(async () => (await import('./overviews/statistics')).statisticsApi(context));
  return {
    lanes: async (...query) => (await lanes()).lanes(...query),
    laneStep: async (...query) => (await lanes()).laneStep(...query),
    sequence: async (...query) => (await sequence()).sequence(...query),
    arrowOf: async (...query) => (await sequence()).arrowOf(...query),
    arrowStep: async (...query) => (await sequence()).arrowStep(...query),
    mermaid: async (...query) => (await sequence()).mermaid(...query),
    statistics: async (...query) => (await statistics()).statistics(...query),
  };
}
