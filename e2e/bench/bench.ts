/* oxlint-disable no-empty-pattern -- Playwright reads a fixture's needs from its first parameter */
import { chromium } from '@playwright/test';
import { findChromium } from '../../.ci/find-chromium.js';
import { startFlood } from '../servers';
import { test } from '../support/fixtures';

export { expect } from '@playwright/test';

/** Runs in the page, for `longestTask`. */
export function watchLongTasks() {
  window.longTasks = [];
  new PerformanceObserver((list) => window.longTasks.push(...list.getEntries())).observe({
    type: 'longtask',
  });
}

export const bench = test.extend({
  deviceScaleFactor: [1, { option: true }],

  /** With a profile on disk, since a private window keeps its database in memory. */
  context: async ({ deviceScaleFactor }, provide, info) => {
    const context = await chromium.launchPersistentContext(info.outputPath('profile'), {
      executablePath: findChromium({ full: true }),
      viewport: { width: 1440, height: 900 },
      deviceScaleFactor,
    });
    await context.addInitScript(watchLongTasks);
    await provide(context);
    await context.close();
  },

  page: ({ context }, provide) => provide(context.pages()[0]),

  flood: async ({ serve }, provide) => provide(await serve(startFlood())),

  /** Puts a figure in the table, beside the most that it may be. */
  figure: async ({}, provide, info) => {
    await provide((name, value, unit, limit?) => {
      const shown = (number) => `${Number(number.toPrecision(3)).toLocaleString('en-US')}${unit}`;
      const target = limit === undefined ? '' : `${shown(limit)}${value > limit ? ' MISSED' : ''}`;
      const measured = value === 0 && name.includes('task') ? 'under 50 ms' : shown(value);
      info.annotations.push({ type: 'figure', description: `${name} | ${measured} | ${target}` });
    });
  },
});

export const percentile = (values, part) =>
  values.toSorted((a, b) => a - b)[Math.ceil(values.length * part) - 1];

/** The longest main-thread task during the work; 0 if none took 50 ms, which is the least that a browser reports. */
export async function longestTask(page, work) {
  const since = await page.evaluate(() => performance.now());
  await work();
  return page.evaluate(async (start) => {
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    return Math.max(
      0,
      ...window.longTasks.filter(({ startTime }) => startTime >= start).map(({ duration }) => duration),
    );
  }, since);
}

/** Presses Send, and resolves to the milliseconds until the frame that shows the new card as completed. */
export const timeToResult = (page) =>
  page.evaluate(async () => {
    const newest = () => document.querySelector('article[data-operation]')?.dataset;
    const before = newest()?.operation;
    const start = performance.now();
    document.querySelector('form[aria-label=Composer] button[type=submit]').click();
    await new Promise((resolve) => {
      const check = () => newest()?.operation !== before && newest().state === 'completed' && resolve();
      new MutationObserver(check).observe(document.querySelector('[aria-label=Tasks]'), {
        subtree: true,
        childList: true,
        attributeFilter: ['data-state'],
      });
    });
    await new Promise(requestAnimationFrame);
    return performance.now() - start;
  });

export async function fillIn(app, values) {
  for (const [name, value] of Object.entries(values))
    await app.composer.getByRole('textbox', { name, exact: true }).fill(String(value));
}

export const untilCaughtUp = (page) => page.getByText('Kept in this browser').waitFor({ timeout: 120_000 });

/** The milliseconds from the start of `work` to the frame in which an element that `selector` finds has the text. */
export async function timeToShow(page, work, selector, text = '') {
  const start = performance.now();
  await work();
  await page.evaluate(
    async (wanted) => {
      const hasText = ({ textContent }) => textContent.includes(wanted.text);
      // Asking for every frame would keep the browser drawing.
      while (![...document.querySelectorAll(wanted.selector)].some(hasText))
        await new Promise((resolve) => setTimeout(resolve, 10));
      await new Promise(requestAnimationFrame);
    },
    { selector, text },
  );
  return performance.now() - start;
}

export const timeToEnd = (page, work, operations) =>
  timeToShow(page, work, '[aria-label=Tasks] [aria-live]', `${operations} ended`);
