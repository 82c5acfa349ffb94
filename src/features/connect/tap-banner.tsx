import type { ReactElement } from 'react';
import { useCompanion } from '../../state/connections/companion';
import { onDemand } from '../../ui/layout/on-demand';

const TapNotice = onDemand(async () => (await import('./tap-notice')).TapNotice);

export function TapBanner(): ReactElement | undefined {
  const hasTaps = useCompanion(({ tapCapture, movedTo }) => (tapCapture ?? movedTo) !== undefined);
  return hasTaps ? <TapNotice /> : undefined;
}
