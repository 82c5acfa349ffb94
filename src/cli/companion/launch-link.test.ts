import { expect, it, onTestFinished, vi } from 'vitest';
import { Companion } from './companion';
import { servePage } from './serve-page';

const opened = vi.hoisted(() => []);
vi.mock('open', () => ({ default: async (url) => opened.push(url) }));
// The page is not built for unit tests.
vi.mock('sirv', () => ({ default: () => (_, response) => response.end() }));

it('gives the browser an address without the token, which leads to it only once', async () => {
  const { isTTY } = process.stdout;
  onTestFinished(() => void (process.stdout.isTTY = isTTY));
  process.stdout.isTTY = true;
  const printed = /http\S+/.exec(await servePage(new Companion(), { port: 0, open: true }))[0];
  const target = async () => (await fetch(opened[0], { redirect: 'manual' })).headers.get('location');

  expect(opened[0]).not.toContain(new URL(printed).hash.slice('#token='.length));
  expect([await target(), await target()]).toEqual([printed, '/']);
});
