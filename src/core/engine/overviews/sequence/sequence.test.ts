import { expect, it } from 'vitest';
import { startModernMcp } from '../../../../../e2e/servers';
import { connected, connectedToMock } from '../../../../../e2e/support/in-process/engine';
import { answering, mcpMock, textResult } from '../../../../../e2e/support/wire';
import { escaped, mermaidText } from './mermaid';

it('folds a run of events into one arrow, which stands for each of its rows', async () => {
  const { engine, run, until, shown } = await connected(startModernMcp());
  const id = await run('slow', { steps: 5, stepMs: 1 });
  await until(id, { state: 'completed' });
  const filter = `task:${id} -kind:close`;
  const { arrows } = await engine.sequence(filter, 0, 10);
  expect(arrows.map(({ from, label, count }) => [from, label, count])).toEqual([
    ['client', 'tools/call slow', 1],
    ['server', 'notifications/progress', 5],
    ['server', 'slow result', 1],
  ]);
  const { row } = (await shown('method:notifications/progress'))[2];
  expect(await engine.arrowOf(filter, row)).toBe(1);
  expect(await engine.arrowOf(filter, 0)).toBeUndefined();
  expect(await engine.arrowStep(filter, row, 1)).toBe(arrows[2].row);
  expect(await engine.arrowStep(filter, 0, 1)).toBe(arrows[0].row);
});

it('masks a secret in the copy, even one that a caption would cut short', async () => {
  const { engine, run, until } = await connected(startModernMcp());
  const password = 'hunter2'.repeat(60);
  await until(await run('add', { password, a: 1, b: 2 }), { state: 'completed' });
  const text = await engine.mermaid('method:tools/call');
  expect(text).toContain('C->>S1: tools/call add · password=');
  expect(text).not.toContain('hunter2');
});

it('masks a secret that is named only in a row that is not drawn', async () => {
  const password = 'hunter2-hunter2';
  const { engine, run, until } = await connectedToMock(
    mcpMock({ 'tools/call': answering(textResult(`Wrong: ${password}`)) }),
  );
  await until(await run('probe', { password }), { state: 'completed' });
  expect(await engine.mermaid('method:tools/call dir:in')).toContain('result · Wrong#58; MASKED-1\n');
});

it('lets nothing that a server wrote end a statement, or become markup or a directive', () => {
  expect(escaped('a;b\nNote over C: <b>#1</b> %%{init}%% `$$x$$` "é" &\u202e')).toBe(
    'a#59;b Note over C#58; #60;b#62;#35;1#60;/b#62; #37;#37;#123;init#125;#37;#37; #96;#36;#36;x#36;#36;#96; #34;é#34; #38;#92;u202e',
  );
});

it('stays within what Mermaid draws, and says how much it left out', () => {
  const arrow = {
    kind: 'event',
    from: 'server',
    client: 0,
    server: 1,
    label: '<'.repeat(200),
    summary: '',
    count: 2,
  };
  const cast = [
    { name: 'Wirelens', ordinals: [] },
    { name: 'x\nend', ordinals: [0] },
  ];
  const text = mermaidText(cast, Array(200).fill(arrow), 1000, (plain) => plain);
  const drawn = text.match(/S1-\)C/g).length;
  expect(text.length).toBeLessThan(50_000);
  expect(drawn).toBeLessThan(200);
  expect(text).toContain('participant S1 as 1 x end\n');
  expect(text).toContain(`Note over C: ${1000 - 2 * drawn} more rows left out.`);
});
