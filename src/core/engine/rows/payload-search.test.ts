import { expect, it } from 'vitest';
import { connectedToMock } from '../../../../e2e/support/in-process/engine';
import { mcpMock, sendResult, textResult } from '../../../../e2e/support/wire';

async function answered(text, headers = []) {
  const app = await connectedToMock(
    mcpMock({ 'tools/call': (received, res) => sendResult(res, received, { ...textResult(text), last: 1 }) }),
    { headers },
  );
  await app.until(await app.run(), { state: 'completed' });
  const [request, response] = await app.shown('method:tools/call');
  const find = (tab, words, index = 0, { row } = response) =>
    app.engine.findInRow({ row, tab, words, index });
  return { ...app, request, response, find };
}

it('finds a word at the end of a large payload, from every tab', async () => {
  const { find, request } = await answered(`${'lorem '.repeat(500_000)}the Zebra "ran"`);
  for (const tab of ['JSON', 'Rendered', 'Raw', 'Headers', 'Timing']) {
    expect(await find(tab, 'zebra "ran"')).toMatchObject({
      total: 1,
      match: { before: expect.stringMatching(/^….*lorem the $/), text: expect.stringMatching(/^Zebra/) },
    });
    expect((await find(tab, '"last": 1')).total).toBe(1);
    expect(await find(tab, 'okapi')).toEqual({ total: 0 });
  }
  expect(await find('Raw', 'zebra', 0, request)).toMatchObject({ total: 1, match: { source: 'Response' } });
});

it('counts each match once, wherever the text is cut to be read, and steps through them', async () => {
  const count = 40_000;
  const { find } = await answered(Array.from({ length: count }, (_, i) => `🍐é${i} `).join(''));
  for (const tab of ['JSON', 'Raw']) {
    expect((await find(tab, '🍐É')).total).toBe(count);
    for (const index of [0, 23_456, -1]) {
      const { position, after } = (await find(tab, '🍐É', index)).match;
      expect([position, parseInt(after)]).toEqual([(index + count) % count, position]);
    }
  }
});

it('finds headers, but does not reveal a credential', async () => {
  const { find } = await answered('fine', [['Authorization', 'Bearer opensesame']]);
  expect((await find('Headers', 'authorization')).match.after).toMatch(/^: ••••••\n/);
  expect((await find('Headers', 'opensesame')).total).toBe(0);
});

it('says in the text itself where it cuts a payload', async () => {
  const { engine, response } = await answered('x'.repeat(239_000));
  expect((await engine.payload(response.row)).text).toMatch(/\n… and 39,\d+ more characters$/);
});
