import { expect, it } from 'vitest';
import { opened } from '../../../../../e2e/fixtures/files';
import { startFlood } from '../../../../../e2e/servers';
import { connected, connectedToMock } from '../../../../../e2e/support/in-process/engine';
import { lower } from '../../../../../e2e/support/in-process/limits';
import { answering, mcpMock, textResult } from '../../../../../e2e/support/wire';

it.each([[{ captureBytes: 2e6 }], [{ rows: 5000 }]])(
  'ends a flood once the capture is full by %j, and still takes small calls',
  async (limits) => {
    lower(limits);
    const { engine, run, until, notes } = await connected(startFlood());
    await until(await run('flood', { count: 500_000 }), {
      state: 'unknown',
      output: expect.stringContaining('this one is full'),
    });
    expect(await notes()).toContainEqual(expect.stringContaining('Start a new one'));
    expect(engine.totals().bytes).toBeLessThan(5e6);
    await until(await run('flood', { count: 3 }), { state: 'completed' });
  },
);

it('opens as much of a file as a capture holds', async () => {
  lower({ rows: 100 });
  const { engine, remarks } = await opened(
    '{"jsonrpc":"2.0","method":"notifications/progress"}\n'.repeat(20_000),
  );
  expect(engine.totals().rows).toBeLessThan(20_000);
  expect(remarks.join()).toContain('The rest of the file was not read');
});

it.each([
  [190, []],
  [210, ['nested-too-deeply']],
])('reads a result that is %i levels deep', async (depth, rules) => {
  const deep = JSON.parse('['.repeat(depth) + ']'.repeat(depth));
  const { engine, run, until } = await connectedToMock(
    mcpMock({ 'tools/call': answering({ ...textResult('ok'), deep }) }),
  );
  await until(await run(), { state: 'completed', output: 'ok' });
  expect(engine.findings().map(({ rule }) => rule)).toEqual(rules);
});
