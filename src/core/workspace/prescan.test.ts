import fc from 'fast-check';
import { expect, it } from 'vitest';
import { base64 } from '../../../e2e/support/masking/secret-corpus';
import { Capture } from '../capture/capture';
import { CaptureMask } from '../capture/masking/capture-mask';
import { countClean, Prescanner } from './prescan';
import { Secrets } from '../capture/masking/secrets';
import { SCAN_BYTES } from '../capture/masking/windows';

const [GIVEN, LATE] = ['given/4f9a2c71e8d0b6', 'late-5e3b7a9c1d2f4e6a'];
const BACKLOG = 10 * SCAN_BYTES;
const PLANTS = [
  `"password":"${LATE}"`,
  LATE,
  GIVEN,
  encodeURIComponent(GIVEN),
  `${GIVEN.slice(0, 14)}…`,
  base64(`It was sent with ${GIVEN} today`),
  base64('It was sent with "api_key":"MASKED-3" today'),
  'MASKED-7',
  '"customer":"Initech"',
  '"token":"',
  '中文 🙂',
];

const inProcess = async (job) => ({
  count: countClean({ ...job, known: structuredClone(job.known) }),
  buffer: job.buffer,
});
const clockThat = (fire) => ({ after: (_milliseconds, callback) => fire(callback) });
const STOPPED = clockThat(() => {});

/** Masks a capture as it grows, and then looks back. Returns all that it would store, and what it has learned. */
async function masked(turns, prescanner?: Prescanner) {
  const [capture, secrets] = [new Capture(), new Secrets({ keys: ['customer'] })];
  const mask = new CaptureMask(capture, secrets);
  const [stored, skipped] = [[], []];
  mask.prescan = async (...job) => {
    skipped.push((await prescanner?.countClean(...job)) ?? 0);
    return skipped.at(-1);
  };
  async function keep({ segments, ...step }) {
    const bytes = await Promise.all([...segments].map((index) => mask.segment(index)));
    stored.push([step, [...segments], Buffer.concat(bytes).toString('latin1').replace(/ {9,}/g, gapOf)]);
  }
  secrets.known.learn(GIVEN, 'Authorization', 'given');
  // The thread starts.
  await new Promise(setImmediate);
  for (const { exchange = 1, plants = [], ending = '' } of turns) {
    const bytes = Buffer.alloc(BACKLOG, ' ');
    for (const [text, window, shift] of plants) bytes.write(text, window * SCAN_BYTES + shift);
    capture.append({ type: 'chunk', exchange }, Buffer.concat([bytes, Buffer.from(ending)]));
    await keep(await mask.step());
  }
  await keep(await mask.stepBack(0, capture.length));
  return { outcome: [stored, secrets.masked, secrets.numbering, secrets.discoveries], skipped };
}
const gapOf = ({ length }) => `<${length}>`;

it('masks, counts and numbers the same as without it', async () => {
  const plant = fc.tuple(
    fc.constantFrom(...PLANTS),
    fc.integer({ min: 1, max: 9 }),
    fc.integer({ min: -40, max: 10 }),
  );
  const turn = fc.record({
    exchange: fc.integer({ min: 1, max: 2 }),
    plants: fc.array(plant, { maxLength: 2 }),
    ending: fc.constantFrom('', '', '"secret":"half-of-it', GIVEN.slice(0, 9)),
  });
  const prescanner = new Prescanner(inProcess, STOPPED);
  let skipped = 0;
  const property = fc.asyncProperty(fc.array(turn, { minLength: 1, maxLength: 2 }), async (turns) => {
    const helped = await masked(turns, prescanner);
    expect(helped.outcome).toEqual((await masked(turns)).outcome);
    skipped += helped.skipped[0];
  });
  const examples = PLANTS.map((text) => [[{ plants: [[text, 5, -4]] }]]);
  await fc.assert(property, { seed: 21, numRuns: 15, examples });
  expect(skipped).toBeGreaterThan(4 * PLANTS.length);
});

const TURNS = [{ plants: [[GIVEN, 9, 0]] }, { exchange: 2 }];

it.each([
  ['never starts', 0, () => new Promise(() => {})],
  ['dies with its first job', 1, () => new Promise(() => {})],
  ['throws', 1, () => Promise.reject(new Error('out of memory'))],
])('does without a thread that %s, and asks it no more', async (_how, answered, fail) => {
  let asked = 0;
  const thread = (job) => (asked++ < answered ? inProcess(job) : fail());
  const { outcome, skipped } = await masked(TURNS, new Prescanner(thread, clockThat(setImmediate)));
  expect(outcome).toEqual((await masked(TURNS)).outcome);
  expect([skipped, asked]).toEqual([[0, 0, 0], answered + 1]);
});

it('drops an answer if a secret was learned while it was on its way', async () => {
  const [capture, secrets] = [new Capture(), new Secrets()];
  const mask = new CaptureMask(capture, secrets);
  const prescanner = new Prescanner((job) => {
    if (job.windows.length > 0) secrets.known.learn(LATE, 'password', 'guessed');
    return inProcess(job);
  }, STOPPED);
  mask.prescan = (...job) => prescanner.countClean(...job);
  await new Promise(setImmediate);
  capture.append({ type: 'chunk', exchange: 1 }, Buffer.from(LATE.padEnd(BACKLOG)));
  await mask.step();
  expect(Buffer.from(await mask.segment(0)).toString('latin1', 0, 10)).toBe('MASKED-1**');
});
