import { useEffect, useEffectEvent, useRef } from 'react';
import type { Place } from '../../core/model/rows/row-outline';
import { positionOf } from '../../state/rows';
import { useView } from '../../state/view';

interface Shown {
  /** The topmost line in view. */
  first: Place | undefined;
  /** The filter that the lines in view came from. */
  filter: string | undefined;
}

/**
 * Keeps a paused list at the same moment of the capture while its filter changes. Returns a function to call when
 * the user moves the list, and so chooses another moment.
 */
export function useKeptPlace(shown: Shown, moveTo: (line: number) => void): () => void {
  /** It is kept through the intermediate filters of typing, which may match no row near it. */
  const kept = useRef<Place>(undefined);

  const keep = useEffectEvent(() => (kept.current ??= shown.first));
  useEffect(
    () =>
      useView.subscribe((now, before) => {
        if (now.isFollowing) kept.current = undefined;
        else if (now.filter !== before.filter) keep();
      }),
    [],
  );

  const returnToPlace = useEffectEvent(async (filter: Shown['filter']) => {
    const place = kept.current;
    if (!place) return;
    const line = await positionOf(place);
    if (kept.current === place && useView.getState().filter === filter) moveTo(line);
  });
  useEffect(() => void returnToPlace(shown.filter), [shown.filter]);

  return () => {
    kept.current = undefined;
  };
}
