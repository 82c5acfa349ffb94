/**
 * Finds the screen's own controls by their accessible names. A key that presses one can do nothing that a click
 * could not, and needs none of the code behind it loaded.
 */

const LOADING_LIMIT_MS = 10_000;

export const find = (selector: string, within: ParentNode = document): HTMLElement | undefined =>
  within.querySelector<HTMLElement>(selector) ?? undefined;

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
