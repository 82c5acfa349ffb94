import type { KeyboardEvent } from 'react';
import { capsOf } from './chords';

/** How many places a key moves the selection in a list; nothing for other keys. */
export function placesFor(key: string, pageSize: number): number | undefined {
  const places: Record<string, number> = {
    ArrowUp: -1,
    ArrowDown: 1,
    PageUp: -pageSize,
    PageDown: pageSize,
    Home: -Infinity,
    End: Infinity,
  };
  return places[key];
}

/** For a box that may scroll with no control in it. Not every browser lets the keyboard reach one by itself. */
export const SCROLLABLE = { tabIndex: 0 };

export const SUBMIT_SHORTCUT = capsOf('Mod+Enter');

export function submitOnShortcut(event: KeyboardEvent<HTMLFormElement>): void {
  if (event.key !== 'Enter' || !(event.ctrlKey || event.metaKey) || event.defaultPrevented) return;
  event.preventDefault();
  event.currentTarget.requestSubmit();
}
