import { useState, type ReactElement } from 'react';
import { useDraftsUnder } from '../../state/drafts/drafts';
import { HELD_DRAFTS, useIntercepts } from '../../state/intercept';
import { useCommandHandlers } from '../../ui/commands/registry';
import { onDemand } from '../../ui/layout/on-demand';

const Rules = onDemand(async () => (await import('./rules')).Rules);
const Held = onDemand(async () => (await import('./held')).Held);

/** Shows the rules and the held messages above the panes, once there is a tap or the user asks for them. */
export function InterceptSlot(): ReactElement {
  const view = useIntercepts();
  const [isAskedFor, setIsAskedFor] = useState(false);
  const hasDrafts = Object.keys(useDraftsUnder(HELD_DRAFTS)).length > 0;
  useCommandHandlers({ 'rule.show': { run: () => setIsAskedFor(true) } });
  return (
    <>
      {(view || isAskedFor) && <Rules view={view ?? undefined} onClose={() => setIsAskedFor(false)} />}
      {(view || (hasDrafts && view === null)) && <Held view={view ?? undefined} />}
    </>
  );
}
