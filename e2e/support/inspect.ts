import { AxeBuilder } from '@axe-core/playwright';
import { expect } from '@playwright/test';

const WCAG_21_AA = ['wcag2a', 'wcag2aa', 'wcag21a', 'wcag21aa'];

async function violations(page) {
  // Loading axe costs more than running it, so a page gets it once.
  const axeSource = (await page.evaluate(() => 'axe' in window)) ? ';' : undefined;
  const results = await new AxeBuilder({ page, axeSource })
    .options({ resultTypes: ['violations'] })
    .withTags(WCAG_21_AA)
    .setLegacyMode()
    .analyze();
  expect(results.passes.length).toBeGreaterThan(0);
  return results.violations.flatMap(({ id, nodes }) =>
    nodes.map(({ html, failureSummary }) => `${id}: ${html.slice(0, 160)} ${failureSummary}`),
  );
}

/** The controls that stick out sideways from the window, or from a box that clips them. */
function cutOff() {
  const controls = document.querySelectorAll('button, input, select, textarea:not(.monaco-editor *)');
  const sticksOut = (control, box) => {
    if (!box) return false;
    const [inner, outer] = [control.getBoundingClientRect(), box.getBoundingClientRect()];
    const clips = box === document.body || getComputedStyle(box).overflowX !== 'visible';
    if (clips && (inner.left < outer.left - 1 || inner.right > outer.right + 1)) return true;
    return sticksOut(control, box.parentElement);
  };
  return [...controls]
    .filter((control) => control.checkVisibility() && sticksOut(control, control.parentElement))
    .map((control) => `cut off: ${control.ariaLabel ?? control.textContent}`);
}

/** Holds what is on screen to WCAG 2.1 AA in light and dark, and to the window's width. */
export async function inspect(page, state: string) {
  const faults = await page.evaluate(cutOff);
  for (const colorScheme of ['dark', 'light']) {
    await page.emulateMedia({ colorScheme });
    await page.evaluate(() => new Promise(requestAnimationFrame));
    faults.push(...(await violations(page)).map((fault) => `${colorScheme}, ${fault}`));
  }
  expect.soft(faults, state).toEqual([]);
}
