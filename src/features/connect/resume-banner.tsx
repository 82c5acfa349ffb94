import type { ReactElement } from 'react';
import { useIsPartial } from '../../state/captures';
import { useConnections } from '../../state/engine/queries';
import { onDemand } from '../../ui/layout/on-demand';

const ResumeForm = onDemand(async () => (await import('./resume-form')).ResumeForm);

/** Shows while the capture has recorded connections that can be resumed. */
export function ResumeBanner(): ReactElement | false {
  const recorded = useConnections().filter(({ phase, isObserved }) => phase === 'recorded' && !isObserved);
  return !useIsPartial() && recorded.length > 0 && <ResumeForm recorded={recorded} />;
}
