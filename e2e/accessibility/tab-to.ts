import { expect } from '../support/fixtures';

const MOST_STOPS = 80;
/** The page is painted, and asked where the focus is, only between these. */
const STOPS_AT_A_TIME = 8;

/** Runs in the page. It notes each stop that has no focus ring, and swallows a Tab that would go past `wanted`. */
function watchStops(wanted) {
  const unmarked = new Set();
  const watching = new AbortController();
  const isThere = () => document.activeElement === wanted;
  let hasMoved = false;

  function lookForRing() {
    const focused = document.activeElement;
    if (!hasMoved || focused === document.body || focused.closest('.monaco-editor')) return;
    // A form's field has its ring on the box around it.
    if ([focused, focused.parentElement].every((box) => getComputedStyle(box).outlineStyle === 'none'))
      unmarked.add(focused.outerHTML.slice(0, 100));
  }

  function onKeyDown(event) {
    if (event.key !== 'Tab') return;
    lookForRing();
    hasMoved = true;
    if (!isThere()) return;
    event.preventDefault();
    event.stopPropagation();
  }

  addEventListener('keydown', onKeyDown, { capture: true, signal: watching.signal });
  return function hasArrived() {
    lookForRing();
    if (unmarked.size > 0) throw new Error(`No focus ring on ${[...unmarked].join(', ')}`);
    if (isThere()) watching.abort();
    return isThere();
  };
}

async function holdDown(keyboard, chord) {
  const keys = chord.split('+');
  if (keys.length > 1) await keyboard.down(keys[0]);
  await Promise.all(Array.from({ length: STOPS_AT_A_TIME }, () => keyboard.down('Tab')));
  for (const key of keys.toReversed()) await keyboard.up(key);
}

/** Holds Tab down until the control has the focus, and is in sight. Each stop on the way has to have a focus ring. */
export async function tabTo(control, key = 'Tab') {
  const hasArrived = await control.evaluateHandle(watchStops);
  for (let stops = 0; !(await hasArrived.evaluate((ask) => ask())); stops += STOPS_AT_A_TIME) {
    if (stops >= MOST_STOPS) throw new Error(`${key} does not reach ${control}`);
    await holdDown(control.page().keyboard, key);
  }
  await expect(control).toBeInViewport();
}
