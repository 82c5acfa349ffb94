import type { ReactElement } from 'react';
import { useLatestState } from '../../state/overview-queries';
import { onDemand } from '../../ui/on-demand';
import { Hint } from '../../ui/pane';

const Chart = onDemand(async () => (await import('./chart')).Chart);

export function Lanes(): ReactElement {
  return useLatestState() ? <Chart /> : <Hint>Each call or task that you send gets a lane here.</Hint>;
}
