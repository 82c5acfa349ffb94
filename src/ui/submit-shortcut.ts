import type { KeyboardEvent } from 'react';
import { capsOf } from './chords';

export const SUBMIT_SHORTCUT = capsOf('Mod+Enter');

export function submitOnShortcut(event: KeyboardEvent<HTMLFormElement>): void {
  if (event.key !== 'Enter' || !(event.ctrlKey || event.metaKey) || event.defaultPrevented) return;
  event.preventDefault();
  event.currentTarget.requestSubmit();
}
