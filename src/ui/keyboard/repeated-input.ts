/**
 * A double click or a held key is one gesture, and must not send twice. Disabling a button while its call is under
 * way would not do: the call may be answered between the two clicks, and another button may be there for the second.
 * So every control is guarded, except those that do no harm when pressed in quick succession.
 */

const CONTROLS = 'button, [role="menuitem"], [role="option"]';
const REPEATABLE = '[data-repeatable], [aria-pressed], [aria-expanded], [role="tab"]';
/** A text box in which Enter sends says so with `enterkeyhint`. */
const MULTILINE = 'textarea:not([enterkeyhint]), .monaco-editor *';

function ignore(event: Event): void {
  event.preventDefault();
  event.stopImmediatePropagation();
}

function onClick(event: MouseEvent): void {
  // `detail` is the operating system's click count, which follows the user's double-click speed.
  const control = event.detail > 1 && (event.target as Element).closest(CONTROLS);
  if (control && !control.matches(REPEATABLE)) ignore(event);
}

function onKeyDown(event: KeyboardEvent): void {
  if (!event.repeat || event.key !== 'Enter') return;
  const target = event.target as Element;
  const isHarmless = target.matches(`${MULTILINE}, [data-repeatable]`) && !event.ctrlKey && !event.metaKey;
  if (!isHarmless) ignore(event);
}

export function ignoreRepeatedInput(): void {
  addEventListener('click', onClick, { capture: true });
  addEventListener('keydown', onKeyDown, { capture: true });
}
