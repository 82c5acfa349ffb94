import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { opened, showAll } from '../../../../e2e/fixtures/files';

const FILE = readFileSync('e2e/fixtures/capture-v1.wirelens', 'utf8');
const [HEADER, ...RECORDS] = FILE.trimEnd()
  .split('\n')
  .map((line) => JSON.parse(line));
const fileOf = (lines) =>
  lines.map((line) => (typeof line === 'string' ? line : JSON.stringify(line))).join('\n');

const CONNECTION = {
  at: 0,
  type: 'connection',
  connection: 'c1',
  address: 'http://a.test/',
  route: 'direct',
  blindSpots: [],
};
const REQUEST = {
  at: 1,
  type: 'request',
  connection: 'c1',
  exchange: 1,
  cause: {},
  method: 'GET',
  url: 'http://a.test/',
  headers: [],
};
const CLOSE = { at: 2, type: 'close', exchange: 1, by: 'client' };
const withRecords = (...records) =>
  opened(fileOf([HEADER, ...records, { type: 'end', count: records.length }]));

it('refuses a newer version by name', async () => {
  await expect(opened(fileOf([{ ...HEADER, version: 7 }]))).rejects.toThrow(/version 7.*version 2/);
});

it('says where a file is cut off', async () => {
  const { remarks, capture } = await opened(fileOf([HEADER, CONNECTION, REQUEST, '{"at":2,"ty']));
  expect(capture.length).toBe(2);
  expect(remarks).toEqual([
    'Skipped as damaged: line 4.',
    'The capture is cut off after line 4: its end is missing.',
  ]);
});

it('notices lines that were taken out, and a second capture after the first', async () => {
  const { remarks } = await opened(fileOf([HEADER, CONNECTION, { type: 'end', count: 3 }, HEADER]));
  expect(remarks).toEqual([
    'Skipped for coming after the end of the capture: line 4.',
    'The capture’s last line counts 3 records, but the file has 1.',
  ]);
});

it('skips what depends on a damaged record, and names only the first few lines', async () => {
  const { remarks } = await withRecords(CONNECTION, { ...REQUEST, url: '//' }, ...Array(1000).fill(CLOSE));
  expect(remarks).toEqual([
    'Skipped as damaged: line 3.',
    'Skipped for depending on a record that is missing: lines 4, 5, 6, 7, 8 and 995 more.',
  ]);
});

it('ignores unknown members, and skips unknown types and repeated ids', async () => {
  const { remarks, capture } = await withRecords(
    { ...CONNECTION, later: 1 },
    { at: 0, type: 'later' },
    CONNECTION,
  );
  expect((await capture.entry(0))[0]).toEqual(CONNECTION);
  expect(remarks).toEqual([
    'Skipped as an unknown type of record: line 3.',
    'Skipped for repeating an earlier record: line 4.',
  ]);
});

it('lets no time go back', async () => {
  const { remarks, shown } = await withRecords(CONNECTION, { ...REQUEST, at: 9 }, CLOSE);
  expect((await shown()).map(({ at }) => at)).toEqual([9, 9]);
  expect(remarks).toEqual(['Given the previous record’s time, since its own is earlier: line 4.']);
});

it('counts stored findings of one rule together', async () => {
  const facts = { rule: 'a-rule', level: 'error', side: 'client', fix: 'Mend it.', spec: '' };
  const finding = { at: 1, type: 'finding', exchange: 1, ...facts, message: 'Wrong.' };
  const { engine } = await withRecords(CONNECTION, REQUEST, finding, finding);
  expect(engine.findings()).toMatchObject([{ rule: 'a-rule', count: 2 }]);
});

const ODD = [
  null,
  -1,
  0,
  2,
  1e300,
  '',
  'c2',
  'op1',
  'a1',
  'stdio:%',
  'stdio',
  'webhook',
  '__proto__',
  true,
  [],
  {},
  [[]],
  'a2a',
  'mcp',
  'close',
  'accept',
  'chunk',
];
const KEYS = [
  ...new Set(RECORDS.flatMap(Object.keys)),
  'carrier',
  'follows',
  'restMethod',
  'isRaw',
  'isObserved',
];
const place = fc.nat(RECORDS.length - 1);
const mutation = fc.oneof(
  fc.tuple(place, fc.constantFrom(...KEYS), fc.constantFrom(...ODD)).map(
    ([at, key, value]) =>
      (lines) =>
        lines.with(at, { ...lines[at], [key]: value }),
  ),
  fc.tuple(place, place).map(
    ([to, from]) =>
      (lines) =>
        lines.with(to, lines[from]),
  ),
  fc.tuple(place, place).map(
    ([a, b]) =>
      (lines) =>
        lines.with(a, lines[b]).with(b, lines[a]),
  ),
);

it('shows what is left of a mutated and cut file without throwing', async () => {
  const mutations = fc.array(mutation, { minLength: 1, maxLength: 30, size: 'max' });
  await fc.assert(
    fc.asyncProperty(mutations, fc.nat((FILE.length / 2) | 0), async (changes, cut) => {
      const file = fileOf([HEADER, ...changes.reduce((lines, change) => change(lines), RECORDS)]);
      const app = await opened(file.slice(0, file.length - cut));
      expect(await showAll(app)).toBe(app.engine.totals().rows);
    }),
    { seed: 5, numRuns: Number(process.env.RUNS ?? 100) },
  );
}, 60_000);
