import type { KeyboardEvent } from 'react';

export const SUBMIT_SHORTCUT = navigator.userAgent.includes('Mac') ? '⌘ ↵' : 'Ctrl ↵';

export function submitOnShortcut(event: KeyboardEvent<HTMLFormElement>): void {
  if (event.key !== 'Enter' || !(event.ctrlKey || event.metaKey) || event.defaultPrevented) return;
  event.preventDefault();
  event.currentTarget.requestSubmit();
}
