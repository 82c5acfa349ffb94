/**
 * Finds the screen's own controls by their accessible names. A key that presses one can do nothing that a click
 * could not, and needs none of the code behind it loaded.
 */

const LOADING_LIMIT_MS = 10_000;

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
  tasks: ['section[aria-label="Tasks"]'],
  detail: ['section[aria-label="Detail"]', '[role="tab"][aria-selected="true"]'],
} satisfies Record<string, [pane: string, entry?: string]>;

type PaneName = keyof typeof PANES;

export const find = (selector: string, within: ParentNode = document): HTMLElement | undefined =>
  within.querySelector<HTMLElement>(selector) ?? undefined;

export const findPane = (name: PaneName): HTMLElement | undefined => find(PANES[name][0]);

/** Never a button that acts, which a stray space would then press. */
export function focusPane(name: PaneName): void {
  const pane = findPane(name);
  const entry = PANES[name].at(1);
  const target = (pane && entry && find(entry, pane)) || pane;
  if (target && target.tabIndex < 0) target.tabIndex = -1;
  target?.focus();
}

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

/** A button or tab by its whole name, or a pattern. Others near it may bear a server's words, so the last counts. */
export const control = (name: string | RegExp, within: string): HTMLElement | undefined =>
  [...document.querySelectorAll<HTMLElement>(`${within} button`)].findLast((button) => {
    const label = button.ariaLabel ?? button.textContent;
    return typeof name === 'string' ? label === name : name.test(label);
  });

/** A popover gives the focus to its button when it closes. Opened by a key, it owes it to where it came from. */
export function openPopover(name: string | RegExp, within: string): void {
  const origin = document.activeElement;
  const button = control(name, within);
  if (!button || button.matches(':disabled') || button.ariaExpanded === 'true') return;
  let wasEntered = false;
  function onFocus({ target }: FocusEvent): void {
    if ((target as Element).closest('[role="dialog"]')) wasEntered = true;
    else if (wasEntered) {
      removeEventListener('focusin', onFocus);
      if (target === control(name, within) && origin instanceof HTMLElement) origin.focus();
    }
  }
  addEventListener('focusin', onFocus);
  button.click();
}

/** For what is about to be rendered, or still being loaded. */
export function whenShown(look: () => HTMLElement | undefined): Promise<HTMLElement> {
  return new Promise((resolve, reject) => {
    const observer = new MutationObserver(check);
    const timer = setTimeout(() => {
      observer.disconnect();
      reject(new Error('That did not come on screen.'));
    }, LOADING_LIMIT_MS);
    function check(): void {
      const element = look();
      if (!element) return;
      observer.disconnect();
      clearTimeout(timer);
      resolve(element);
    }
    observer.observe(document.body, { childList: true, subtree: true });
    check();
  });
}
