import { useEffectEvent, useLayoutEffect } from 'react';
import { actionsIn, perform, useOffers } from '../../state/actions';
import { usePalette } from '../../state/palette';
import { chordOf, chordsFor, clashesIn, isHeardInFields } from '../../ui/keyboard/chords';
import { BOXES, focusBox } from '../../ui/keyboard/pane-focus';
import { useSingleKeys } from './use-single-keys';

const FIELDS = 'input:not([type="checkbox"], [type="radio"]), textarea, select, .monaco-editor';
const POPUPS = '[role="dialog"], [role="menu"]';

/** Gives the single keys back, unless Escape has a popup to close or a search to clear. */
function leaveField(field: Element): void {
  if (field.closest(POPUPS) || field.matches('[type="search"]:not(:placeholder-shown)')) return;
  const box = field.closest<HTMLElement>(BOXES);
  if (box) focusBox(box);
}

function onKeyDown(event: KeyboardEvent, areSingleKeysOn: boolean): void {
  // Autofill sends events without a key.
  if (event.defaultPrevented || event.isComposing || !event.key || usePalette.getState().overlay) return;
  const field = event.target instanceof Element && event.target.closest(`${FIELDS}, ${POPUPS}`);
  if (field && event.key === 'Escape') return leaveField(field);
  const actions = actionsIn(useOffers.getState());
  for (const chord of chordsFor(event)) {
    const action = actions.find(({ keys }) => keys && chordOf(keys) === chord);
    if (!action) continue;
    if (action.isDisabled || (field && !isHeardInFields(chord))) return;
    if (!areSingleKeysOn && /^(Shift\+)?.$/.test(chord)) return;
    event.preventDefault();
    // A chord that is held down must not go on to the next operation.
    if (!(event.repeat && /^(Mod|Alt)\+/.test(chord))) void perform(action);
    return;
  }
}

/** Runs the action of each key that nothing nearer to the focus has taken. */
export function useKeys(): void {
  const [areSingleKeysOn] = useSingleKeys();
  const hear = useEffectEvent((event: KeyboardEvent) => onKeyDown(event, areSingleKeysOn));
  useLayoutEffect(() => {
    const listener = (event: KeyboardEvent): void => hear(event);
    addEventListener('keydown', listener);
    // As an uncaught error, which fails whichever test has those two views on screen.
    const check = (): void =>
      clashesIn(actionsIn(useOffers.getState())).forEach((clash) => reportError(new Error(clash)));
    // Once every view of a render has had its say.
    const stopChecking = useOffers.subscribe(() => queueMicrotask(check));
    return () => {
      removeEventListener('keydown', listener);
      stopChecking();
    };
  }, []);
}
