import { useEffect, useLayoutEffect, useState, type RefObject } from 'react';

/** About the time in which a person can see a change and stop their hand. */
const SETTLE_MS = 400;

/** Scrolling the list is the user's own doing, and so does not count as a move. */
const topOf = (element: HTMLElement): number =>
  element.getBoundingClientRect().top + (element.closest('[data-held-list]')?.scrollTop ?? 0);

/** Whether a value has stayed the same for long enough that the user has seen it. */
export function useHasSettled(value: string): boolean {
  const [state, setState] = useState({ value, hasSettled: false });
  if (state.value !== value) setState({ value, hasSettled: false });
  useEffect(() => {
    const timer = setTimeout(() => setState({ value, hasSettled: true }), SETTLE_MS);
    return () => clearTimeout(timer);
  }, [value]);
  return state.hasSettled;
}

/**
 * Whether an element has settled in its place, and on its `subject`. `hasMoved` also sees a move since the last
 * render, as when the header has grown by a line.
 */
export function useSteady(
  element: RefObject<HTMLElement | null>,
  subject = '',
): { isSteady: boolean; hasMoved: () => boolean } {
  const [top, setTop] = useState(0);
  const hasMoved = (): boolean => Math.abs(topOf(element.current!) - top) > 1;
  // oxlint-disable-next-line react-hooks/exhaustive-deps -- any render may have moved it
  useLayoutEffect(() => {
    // oxlint-disable-next-line react/set-state-in-effect -- a place is known only after layout
    if (hasMoved()) setTop(topOf(element.current!));
  });
  return { isSteady: useHasSettled(`${top} ${subject}`), hasMoved };
}
