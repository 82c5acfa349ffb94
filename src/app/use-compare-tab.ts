import { useEffect, useEffectEvent } from 'react';
import { useCompare } from '../state/compare';
import { focusPane } from '../ui/pane-focus';

/** Whether there is a Compare tab. `onChange` is told when it is asked for, and when it goes. */
export function useCompareTab(onChange: (isWanted: boolean) => void): boolean {
  const tell = useEffectEvent(onChange);
  useEffect(
    () =>
      useCompare.subscribe((now, before) => {
        if (now.requests !== before.requests) tell(true);
        if (now.compared || !before.compared) return;
        if (document.activeElement?.closest('section[aria-label="Compare"], [aria-label="Overview"]'))
          focusPane('timeline');
        tell(false);
      }),
    [],
  );
  return useCompare(({ compared }) => compared !== undefined);
}
