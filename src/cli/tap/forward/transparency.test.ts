/** A rule that does not match changes nothing that either side sees. */
import { once } from 'node:events';
import { request } from 'node:http';
import { createServer } from 'node:net';
import { gunzipSync, gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, it, onTestFinished, vi } from 'vitest';
import { startMock } from '../../../../e2e/servers/http/mock';
import { wholeConversations } from '../../../../e2e/support/tap/http-conversations';
import { tapped } from '../../../../e2e/support/tap/http-tap';
import { play } from '../../../../e2e/support/tap/play';

it('gives both ends the bytes that they would see directly', async () => {
  const listener = createServer({ allowHalfOpen: true }).listen(0, '127.0.0.1');
  await once(listener, 'listening');
  const { port } = listener.address();
  const tap = await tapped({ url: `http://127.0.0.1:${port}`, close: () => listener.close() }, [
    '/never/ => drop',
  ]);
  await fc.assert(
    fc.asyncProperty(wholeConversations(`127.0.0.1:${port}`), async (steps) => {
      const sentBy = (side) => steps.map((step) => (step.from === side && step.text) || '').join('');
      const { seen, arrived } = await play(steps, Number(tap.url.port), listener);
      expect(seen).toEqual(['server', 'client'].map((side) => ({ bytes: sentBy(side), ending: 'end' })));
      expect(arrived).not.toContain(false);
    }),
    { seed: 18, numRuns: 40, endOnFailure: true },
  );
});

const eventOf = (method) => `data: {"method":"${method}"}\n\n`;
const EVENTS = eventOf('first') + eventOf('second');

it.each([
  ['method:never', { 'content-encoding': 'gzip' }, EVENTS],
  ['method:first', { 'content-encoding': 'gzip' }, eventOf('second')],
  ['method:first', { 'content-length': `${EVENTS.length}` }, eventOf('second')],
])('lets %s drop events from a stream with %j', async (filter, form, expected) => {
  const isGzipped = 'content-encoding' in form;
  const headers = { 'content-type': 'text/event-stream', ...form };
  const mock = startMock((_, res) => res.writeHead(200, headers).end(isGzipped ? gzipSync(EVENTS) : EVENTS));
  const tap = await tapped(mock, [`${filter} => drop`]);
  const [response] = await once(request(tap.url, { method: 'POST' }).end(), 'response');
  const body = Buffer.concat(await response.toArray());
  expect(response.headers['content-encoding']).toBe(form['content-encoding']);
  expect(String(isGzipped ? gunzipSync(body) : body)).toBe(expected);
});

it('passes a body of many reads whole, with no warning on stderr', async () => {
  const warn = vi.spyOn(process, 'emitWarning');
  onTestFinished(() => warn.mockRestore());
  const sent = 'x'.repeat(2e6);
  const tap = await tapped(
    startMock(({ text }, res) => res.end(text)),
    ['method:never => drop'],
  );
  const [response] = await once(request(tap.url, { method: 'POST' }).end(sent), 'response');
  expect(Buffer.concat(await response.toArray())).toHaveLength(sent.length);
  expect(warn).not.toHaveBeenCalled();
});
