import { find } from '../screen-controls';

/** In reading order, each with what takes the focus in it. */
const PANES = {
  address: ['#root > * > header', '[aria-label="Endpoint"]'],
  catalog: ['[role="listbox"][aria-label="Catalog"]'],
  composer: ['form[aria-label="Composer"]', ':is(input, textarea, select):not([hidden], [aria-hidden])'],
  overview: [
    'div:has(> div > [role="tablist"][aria-label="Overview"])',
    '[role="tab"][aria-selected="true"]',
  ],
  timeline: ['[aria-label="Timeline"]'],
  tasks: ['section[aria-label="Tasks"]', '[data-cards]'],
  detail: ['section[aria-label="Detail"]', '[role="tab"][aria-selected="true"]'],
} satisfies Record<string, [pane: string, entry?: string]>;

type PaneName = keyof typeof PANES;

export const findPane = (name: PaneName): HTMLElement | undefined => find(PANES[name][0]);

/** Never a button that acts, which a stray space would then press. */
export function focusPane(name: PaneName): void {
  const pane = findPane(name);
  const entry = PANES[name].at(1);
  const target = (pane && entry && find(entry, pane)) || pane;
  if (target && target.tabIndex < 0) target.tabIndex = -1;
  target?.focus();
}

/** What can hold the keyboard's place when no control has it. */
export const BOXES = 'article, section, form, header, [role="tabpanel"], [role="dialog"]';

/** Takes the focus for once, and does not become a place that a click lands on. */
export function focusBox(box: HTMLElement): void {
  if (!box.hasAttribute('tabindex')) {
    box.tabIndex = -1;
    box.addEventListener('blur', () => box.removeAttribute('tabindex'), { once: true });
  }
  box.focus({ preventScroll: true });
}

export function stepPane(step: 1 | -1): void {
  const shown = (Object.keys(PANES) as PaneName[]).filter(findPane);
  const current = shown.findIndex((name) => findPane(name)!.contains(document.activeElement));
  focusPane(shown.at((current < 0 ? Math.min(step, 0) : current + step) % shown.length)!);
}
