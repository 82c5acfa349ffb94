import type { KeyboardEvent } from 'react';
import { capsOf } from './chords';

/** How many items a key moves the selection in a list, or undefined for any other key. */
export function stepsFor(key: string, pageSize: number): number | undefined {
  const steps: Record<string, number> = {
    ArrowUp: -1,
    ArrowDown: 1,
    PageUp: -pageSize,
    PageDown: pageSize,
    Home: -Infinity,
    End: Infinity,
  };
  return steps[key];
}

/** For a box that may scroll with no control in it. Not every browser lets the keyboard reach one by itself. */
export const SCROLLABLE = { tabIndex: 0 };

export const SUBMIT_SHORTCUT = capsOf('Mod+Enter');

export function submitOnShortcut(event: KeyboardEvent<HTMLFormElement>): void {
  if (event.key !== 'Enter' || !(event.ctrlKey || event.metaKey) || event.defaultPrevented) return;
  event.preventDefault();
  event.currentTarget.requestSubmit();
}
