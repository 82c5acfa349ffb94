import { expect, type Page } from '@playwright/test';

/** Runs in the page. */
async function dumpDatabase(wanted?: string[]) {
  const done = (request) =>
    new Promise((resolve, reject) => {
      request.addEventListener('success', () => resolve(request.result));
      request.addEventListener('error', () => reject(request.error));
    });
  const plain = (value) =>
    value instanceof Uint8Array
      ? { latin1: Array.from(value, (byte) => String.fromCharCode(byte)).join('') }
      : value;
  // Opening it before the page has would make an empty one, which the page cannot use.
  for (let names = []; !names.includes('wirelens');)
    names = (await indexedDB.databases()).map(({ name }) => name);
  const database = await done(indexedDB.open('wirelens'));
  const stores = {};
  for (const name of wanted ?? database.objectStoreNames) {
    const store = database.transaction(name).objectStore(name);
    const [keys, values] = await Promise.all([done(store.getAllKeys()), done(store.getAll())]);
    stores[name] = keys.map((key, index) => [key, plain(values[index])]);
  }
  database.close();
  return { version: database.version, stores };
}

/** The page's database, or some of its stores, as pairs of key and value. Bytes come as `{ latin1 }`. */
export const readDatabase = (page: Page, storeNames?: string[]) => page.evaluate(dumpDatabase, storeNames);

/** Leaves a database behind as another release would have. The page must not be Wirelens yet. */
export function writeDatabase(page: Page, dump) {
  return page.evaluate(async ({ version, stores }) => {
    const opening = indexedDB.open('wirelens', version);
    opening.addEventListener('upgradeneeded', () => {
      for (const [name, entries] of Object.entries(stores)) {
        const store = opening.result.createObjectStore(name, name === 'captures' ? { keyPath: 'id' } : {});
        for (const [key, value] of entries) {
          const bytes = value.latin1 && Uint8Array.from(value.latin1, (character) => character.charCodeAt(0));
          store.put(bytes ?? value, store.keyPath ? undefined : key);
        }
      }
    });
    await new Promise((resolve) => opening.addEventListener('success', resolve));
    opening.result.close();
  }, dump);
}

/** All that the page has stored and that outlives its tab, as one text. */
export async function lastingText(page: Page) {
  const others = await page.evaluate(() => JSON.stringify([localStorage, document.cookie]));
  return JSON.stringify(await readDatabase(page)) + others;
}

/** All that the page has stored, anywhere. */
export const storedText = async (page: Page) =>
  (await lastingText(page)) + (await page.evaluate(() => JSON.stringify(sessionStorage)));

/** Looks in the page, since a large database is slow to hand over. */
async function inDatabase(page: Page, storeNames: string[] | undefined, look, value?) {
  const dump = await page.evaluateHandle(dumpDatabase, storeNames);
  return dump.evaluate(look, value).finally(() => dump.dispose());
}

const hasText = (dump, text) => JSON.stringify([dump, localStorage]).includes(text);

async function hasEveryRow({ stores: { captures, drafts } }) {
  const { total } = await window.wirelens.rows({ limit: 0 });
  const id = sessionStorage.getItem('wirelens capture');
  return [...captures, ...drafts].some(([, value]) => value?.id === id && value.rows === total);
}

export const untilStored = (page: Page, text: string) =>
  expect
    .poll(() => inDatabase(page, undefined, hasText, text), {
      message: `${text} is stored`,
      intervals: [100],
    })
    .toBe(true);

/** Waits until the store has every row of the open capture. */
export const untilKept = (page: Page) =>
  expect.poll(() => inDatabase(page, ['captures', 'drafts'], hasEveryRow), { intervals: [100] }).toBe(true);

/** Clears the screen of rows, cards and connections, for far less than a page load costs. Nothing may be running. */
export async function startNewCapture(ui) {
  await ui.button('Captures').click();
  await ui.button('New capture').click();
  await expect(ui.timeline).toHaveAttribute('aria-rowcount', '1');
  await ui.page.keyboard.press('Escape');
}
