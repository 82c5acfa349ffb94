import { expect, it, onTestFinished, vi } from 'vitest';
import { Companion } from './companion';
// The query gives a copy of the module that uses the mock, even if another test file has loaded it.
import { openPage, servePage } from './serve-page?mocked';

const opened = vi.hoisted(() => []);
vi.mock('open', () => ({ default: async (url) => opened.push(url) }));

it('gives the browser an address without the token, which leads to it only once', async () => {
  const { isTTY } = process.stdout;
  onTestFinished(() => void (process.stdout.isTTY = isTTY));
  process.stdout.isTTY = true;
  const page = await servePage(new Companion(), { port: 0 });
  onTestFinished(page.close);
  openPage(page, { open: true });
  const printed = page.url;
  const target = async () => (await fetch(opened[0], { redirect: 'manual' })).headers.get('location');

  expect(opened[0]).not.toContain(new URL(printed).hash.slice('#token='.length));
  expect([await target(), await target()]).toEqual([printed, '/']);
});
