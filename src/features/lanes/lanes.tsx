import type { ReactElement } from 'react';
import { useLatestState } from '../../state/engine/queries';
import { onDemand } from '../../ui/layout/on-demand';
import { Hint } from '../../ui/layout/pane';

const Chart = onDemand(async () => (await import('./chart')).Chart);

export function Lanes(): ReactElement {
  return useLatestState() ? <Chart /> : <Hint>Each call or task that you send gets a lane here.</Hint>;
}
