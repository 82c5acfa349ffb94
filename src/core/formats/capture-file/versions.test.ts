import { existsSync, readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { opened } from '../../../../e2e/fixtures/files';
import { VERSION } from './versions';

const fixture = (version) => `e2e/fixtures/capture-v${version}.wirelens`;

it('has a fixture of every version', () => {
  for (let version = 1; version <= VERSION; version++) expect(existsSync(fixture(version))).toBe(true);
});

// The file must never be edited or written again: people have files like it.
it('opens a capture of version 1', async () => {
  const { engine, shown, remarks } = await opened(readFileSync(fixture(1)));
  expect(remarks).toEqual([]);
  expect(
    engine
      .operations()
      .map(({ method, states, actions }) =>
        [method, ...states, ...actions.map(({ kind, outcome }) => `${kind}:${outcome}`)].join(' '),
      ),
  ).toMatchInlineSnapshot(`
    [
      "tools/call submitted working input-required working completed approve:delivered",
      "tools/call submitted working canceled cancel:requested",
      "SendStreamingMessage submitted working input-required working completed approve:delivered",
      "SendStreamingMessage submitted working canceled cancel:confirmed",
      "SendStreamingMessage submitted completed",
      "tools/call submitted working completed",
    ]
  `);
  expect(engine.findings().map(({ rule, count }) => [rule, count])).toMatchInlineSnapshot(`
    [
      [
        "a2a-card-shape",
        4,
      ],
      [
        "a2a-card-empty-list",
        1,
      ],
      [
        "a2a-card-caching",
        2,
      ],
      [
        "a2a-update-shape",
        2,
      ],
      [
        "a2a-stream-opening",
        1,
      ],
      [
        "a2a-second-final-state",
        1,
      ],
      [
        "review-name-collision",
        3,
      ],
    ]
  `);
  const rows = (await shown()).map(
    ({ at, connectionOrdinal, kind, from = '-', via, size = '-', state = '-' }) =>
      [at.toFixed(1), connectionOrdinal, kind, from, via, size, state].join(' '),
  );
  await expect(`${rows.join('\n')}\n`).toMatchFileSnapshot('../../../../e2e/fixtures/capture-v1.rows.txt');
});

it('opens a capture of version 2', async () => {
  const { engine, rows, remarks } = await opened(readFileSync(fixture(2)));
  expect([remarks, engine.findings()]).toEqual([[], []]);
  expect(engine.operations().map(({ state, output }) => `${state}: ${output}`)).toEqual([
    'completed: 228 EUR',
    'completed: 1 EUR',
    expect.stringMatching(/^failed: .*-32603/),
    'completed: 114 EUR',
    'canceled: ',
  ]);
  const interventions = (await rows('kind:intervention')).map(({ intervention }) => intervention);
  expect(interventions.map(({ action }) => action).join()).toBe(
    'hold,edit,hold,edit,error -32603,delay 5,forward,cancel',
  );
  expect(interventions[1]).toMatchObject({
    original: expect.stringContaining('"qty":10'),
    delivered: [{ dir: 'out', text: expect.stringContaining('"qty":20') }],
  });
});
