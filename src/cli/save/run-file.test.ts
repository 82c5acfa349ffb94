import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { opened } from '../../../e2e/fixtures/files';
import { call, result, stdio } from '../../../e2e/support/tap/log-entries';
import { outputs, saved, scratch, startSaving, textOf } from '../../../e2e/support/tap/saving';
import { hiddenBeside } from './lock';

const KEY = 'plum4tree9pie7cake';
/** Long enough to end a batch, so that what came before it is on disk when the secret is named. */
const FILLER = [call(9), [result(9, 'x '.repeat(260_000))]];

/** As the file would be left by a tap that is killed now. */
async function payloadsIn(path) {
  const { rows } = await (await opened(readFileSync(path))).engine.rows({});
  return rows.map(({ text }) => text.slice(0, 300)).join('\n');
}

describe.each(['tap.wirelens', 'tap.wirelens.gz', 'tap.har', 'tap.har.gz'])('%s', (name) => {
  it('loses each form of a late secret while the tap runs, and keeps earlier runs and later traffic', async () => {
    const path = scratch(name);
    await saved(path, stdio(call(1), [result(1, 'one')]));
    const [quoted, word] = ['fig"4\\nut9jam', 'marmalade'];
    const inBase64 = btoa(`all you need is ${KEY} today`);
    const [start, end] = result(1, `use ${KEY}, ${quoted}, ${word} or ${inBase64}`).split(/(?=pie7)/);
    const naming = call(2, { apiKey: KEY, token: quoted, password: word });
    const entries = stdio(call(1), [start], [end], ...FILLER, naming, [result(2)], call(3), [result(3)]);
    let resume;
    const paused = new Promise((resolve) => (resume = resolve));
    async function* traffic() {
      yield* entries.slice(0, -2);
      await paused;
      yield* entries.slice(-2);
    }

    const finish = await startSaving(path, traffic());
    await expect
      .poll(() => payloadsIn(path))
      .toMatch(/use MASKED-1\*+, MASKED-2\*+, MASKED-3\* or .*answer 2/s);
    expect(await payloadsIn(path)).not.toContain(inBase64);
    expect(textOf(path)).not.toMatch(/plum|cake|nut9|marmalade/);

    resume();
    await finish();
    const app = await opened(readFileSync(path));
    expect(outputs(app).map((text) => text.slice(0, 8))).toEqual([
      'one',
      'use MASK',
      'x x x x ',
      'answer 2',
      'answer 3',
    ]);
    expect(app.remarks).toEqual([]);
  });

  it('loses a secret that is named just before the tap ends', async () => {
    const path = scratch(name);
    const early = result(1, `é ${`use ${KEY} ${'x '.repeat(500)}`.repeat(600)}`);
    await saved(path, stdio(call(1), [early], call(2, { apiKey: KEY }), [result(2)]));
    expect(textOf(path).match(/MASKED-\d+|plum/g)).toEqual(Array(601).fill('MASKED-1'));
    const { engine, remarks } = await opened(readFileSync(path));
    expect([engine.operations().map(({ state }) => state), remarks]).toEqual([
      ['completed', 'completed'],
      [],
    ]);
  });
});

it('keeps up with traffic in which every key comes before its name', async () => {
  const path = scratch('tap.wirelens');
  const ids = Array.from({ length: 12 }, (_, index) => index + 1);
  const rounds = ids.flatMap((id) => [
    call(id, { apiKey: `${KEY}${id - 1}z` }),
    [result(id, `use ${KEY}${id}z ${'x '.repeat(130_000)}`)],
  ]);
  await saved(path, stdio(...rounds));
  expect(textOf(path).match(/plum\w+/g)).toEqual([`${KEY}12z`]);
  const { engine, remarks } = await opened(readFileSync(path));
  expect([engine.operations().map(({ state }) => state), remarks]).toEqual([ids.map(() => 'completed'), []]);
});

it('is not written again for a secret that it did not hold', async () => {
  const path = scratch('tap.wirelens');
  await saved(path, stdio());
  const { ino } = statSync(path);
  await saved(path, stdio(...FILLER, call(2, { apiKey: KEY }), [result(2, `got ${KEY}`)]));
  expect([statSync(path).ino, textOf(path).match(/MASKED-\d+|plum/g)]).toEqual([
    ino,
    ['MASKED-1', 'MASKED-1'],
  ]);
});

it('says that a secret is left in a file that could not be written again', async () => {
  const path = scratch('tap.wirelens');
  const entries = stdio(call(1), [result(1, `use ${KEY}`)], ...FILLER, call(2, { apiKey: KEY }));
  function* traffic() {
    yield* entries.slice(0, -1);
    // The copy cannot be created.
    mkdirSync(hiddenBeside(path, 'partial'));
    yield entries.at(-1);
  }
  await expect(saved(path, traffic())).rejects.toThrow(/cannot be written: .* may hold a secret/);
  expect(textOf(path)).toContain(KEY);
});

it('removes the copy that a killed tap was writing', async () => {
  const path = scratch('tap.wirelens');
  writeFileSync(hiddenBeside(path, 'partial'), `use ${KEY}`);
  await saved(path, stdio());
  expect(existsSync(hiddenBeside(path, 'partial'))).toBe(false);
});
