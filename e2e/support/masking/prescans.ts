import { expect, type Page } from '@playwright/test';

/** Returns a function that lists the second worker's answers so far: how many windows each has cleared. */
export async function watchPrescans(page: Page) {
  const counts = await page.workers()[0].evaluateHandle(() => {
    const heard = [];
    self.Worker = class extends Worker {
      constructor(url, options) {
        super(url, options);
        this.addEventListener('message', ({ data }) => heard.push(data.value.count));
      }
    };
    return heard;
  });
  return () => counts.jsonValue();
}

/** Runs in the page. A flood is too large for `storedText`. */
async function isInSegments(text: string) {
  const done = (request) =>
    new Promise((resolve) => request.addEventListener('success', () => resolve(request.result)));
  const database = await done(indexedDB.open('wirelens'));
  const segments = await done(database.transaction('segments').objectStore('segments').getAll());
  database.close();
  return segments.some((bytes) => new TextDecoder().decode(bytes).includes(text));
}

/** Makes a password of a text that a stored flood holds, and waits until the store has a stand-in there. */
export async function maskLateSecret(app, text: string, prescans) {
  await expect.poll(prescans, { message: 'the second worker has started' }).not.toEqual([]);
  await app.callByScript('flood', { count: 1, password: text });
  // The call itself has its stand-in before a quote, and the flood's event before the rest of its text.
  await expect.poll(() => app.page.evaluate(isInSegments, 'MASKED-1******=')).toBe(true);
  expect(await app.page.evaluate(isInSegments, text)).toBe(false);
  expect(Math.max(...(await prescans()))).toBeGreaterThan(0);
}
