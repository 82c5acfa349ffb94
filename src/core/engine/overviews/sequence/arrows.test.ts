import { expect, it } from 'vitest';
import { clock } from '../../../../browser/clock';
import { Findings } from '../../../model/checks/findings';
import { RowIndex } from '../../../model/rows/row-index';
import { Arrows } from './arrows';

it('draws anew from the first row that is judged otherwise, even if as many match as before', async () => {
  const model = { rows: new RowIndex(), findings: new Findings() };
  const connections = [0, 1, 2, 3].map((ordinal) => ({ ordinal }));
  for (const connection of connections) model.rows.add(0, { kind: 'request', connection });
  const report = (rule, row) => model.findings.add({ rule, row });
  const arrows = new Arrows(
    { model, payloads: { model }, recorder: { clock } },
    'rule:a -rule:b',
    (row) => connections[row],
  );
  async function drawn() {
    await arrows.catchUp.until(() => false);
    return arrows.runs.map(({ row }) => row);
  }
  for (const row of [0, 1, 3]) report('a', row);
  expect(await drawn()).toEqual([0, 1, 3]);
  const [first] = arrows.runs;

  report('b', 1);
  report('a', 2);
  expect(await drawn()).toEqual([0, 2, 3]);
  expect(Array.from(arrows.callers, ({ ordinal }) => ordinal)).toEqual([0, 2, 3]);
  expect(arrows.runs[0]).toBe(first);
});
