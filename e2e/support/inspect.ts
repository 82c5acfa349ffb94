import { readFileSync } from 'node:fs';
import { expect } from '@playwright/test';

const AXE = readFileSync(new URL(import.meta.resolve('axe-core/axe.min.js')), 'utf8');

const RULES = {
  // No other rule depends on the theme.
  dark: ['color-contrast', 'link-in-text-block'],
  light: ['wcag2a', 'wcag2aa', 'wcag21a', 'wcag21aa'],
};

/**
 * Runs in the page. Most of axe's time goes into blending colours, for each cell of each row anew. With this, a text
 * passes at once if another has passed that has the same style and lies on the same layers of paint.
 */
function measureEachContrastOnce() {
  const INK = [
    'color',
    '-webkit-text-fill-color',
    '-webkit-text-stroke-color',
    '-webkit-text-stroke-width',
    'text-shadow',
    'font-size',
    'font-weight',
  ];
  const PAINT = ['background-color', 'background-image', 'opacity', 'mix-blend-mode'];
  const NO_PAINT = 'rgba(0, 0, 0, 0),none,1,normal';
  const { commons, utils, _audit: audit } = window.axe;

  const styleOf = (box, names) => names.map((name) => box.getComputedStylePropertyValue(name)).join();
  const paintOf = utils.memoize((element) => styleOf(utils.getNodeFromTree(element), PAINT));
  const layersOf = (elements) => elements.map(paintOf).filter((paint) => paint !== NO_PAINT);
  const lineOf = (element) => (element ? [element, ...lineOf(element.parentElement)] : []);

  const check = audit.checks['color-contrast'];
  const { evaluate } = check;
  const passed = new Set();
  check.evaluate = function (element, options, box) {
    const stacks = [lineOf(element), ...commons.dom.getTextElementStack(element)];
    const look = JSON.stringify([styleOf(box, INK), stacks.map(layersOf)]);
    if (passed.has(look)) return true;
    const passes = evaluate.call(this, element, options, box);
    // A text that is out of sight passes unmeasured.
    if (passes && commons.dom.isVisibleOnScreen(element)) passed.add(look);
    return passes;
  };
}

/** Runs in the page, and hands back little: axe's whole report takes longer to write and carry than to make. */
async function runAxe([scope, runOnly]) {
  await new Promise(requestAnimationFrame);
  // By default it also parses every style sheet anew, which none of these rules reads.
  const preload = { assets: ['media'] };
  // No frame has axe in it, so asking one only waits for an answer that never comes.
  const options = { runOnly, preload, iframes: false, resultTypes: ['violations'], selectors: false };
  const { passes, incomplete, violations } = await window.axe.run(scope, options);
  return {
    passed: passes.length,
    undecided: incomplete.length,
    violations: violations.flatMap(({ id, nodes }) =>
      nodes.map(({ html, failureSummary }) => `${id}: ${html.slice(0, 160)} ${failureSummary}`),
    ),
  };
}

async function violationsIn(page, scope, colorScheme) {
  await page.emulateMedia({ colorScheme });
  const { passed, undecided, violations } = await page.evaluate(runAxe, [scope, RULES[colorScheme]]);
  // axe cannot tell the contrast on a page that keeps the browser's own dark background.
  const checked = colorScheme === 'light' ? passed : passed + undecided;
  expect(checked, `axe found something to check in ${colorScheme}`).toBeGreaterThan(0);
  return violations.map((violation) => `${colorScheme}, ${violation}`);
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
    .filter(
      (control) =>
        control.checkVisibility({ visibilityProperty: true }) && sticksOut(control, control.parentElement),
    )
    .map((control) => `cut off: ${control.ariaLabel ?? control.textContent}`);
}

/**
 * Holds the screen to the window's width, and to WCAG 2.1 AA in light and dark. axe is slow, so name the `parts`
 * that are new where the rest of the screen has been inspected before.
 */
export async function inspect(page, state: string, ...parts) {
  const faults = await page.evaluate(cutOff);
  const { hasAxe, isDark } = await page.evaluate(() => ({
    hasAxe: 'axe' in window,
    isDark: matchMedia('(prefers-color-scheme: dark)').matches,
  }));
  if (!hasAxe) await page.evaluate(`${AXE};(${String(measureEachContrastOnce)})()`);
  for (const part of parts) await part.evaluate((element, name) => (element.dataset.inspected = name), state);
  const scope = parts.length > 0 ? `[data-inspected="${state}"]` : 'html';
  // A change of theme repaints everything, so the theme in use goes first, and the other one stays on.
  for (const colorScheme of isDark ? ['dark', 'light'] : ['light', 'dark'])
    faults.push(...(await violationsIn(page, scope, colorScheme)));
  expect.soft(faults, state).toEqual([]);
}

/** Opens a popup by its button, inspects it, and closes it. */
export async function inspectPopup(page, opener, name, content, ...otherParts) {
  await page.getByRole('button', { name: opener }).click();
  const popup = page.getByRole('dialog', { name });
  await expect(popup).toContainText(content);
  await inspect(page, name, popup, ...otherParts);
  await page.keyboard.press('Escape');
  await expect(popup).toBeHidden();
}
