import fc from 'fast-check';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { connectedToMock } from '../../../../e2e/support/in-process/engine';
import {
  call,
  legacyPipe,
  notice,
  request,
  result,
} from '../../../../e2e/support/transcripts/mcp-conversations';
import { Transcript } from '../../../../e2e/support/transcripts/transcript';
import { mcpMock, sendResult } from '../../../../e2e/support/wire';
import { Backlog, LARGE_CHARACTERS } from '../../model/checks/backlog';

const PADDING = 'x'.repeat(LARGE_CHARACTERS);
const OBJECT = { type: 'object' };
const DEEP = JSON.parse('['.repeat(210) + ']'.repeat(210));

const TOOLS = [
  { name: 'work', description: 'Works.', inputSchema: OBJECT, outputSchema: { ...OBJECT, required: ['a'] } },
  { name: 'work', description: 'Works.', inputSchema: OBJECT, outputSchema: { ...OBJECT, required: ['b'] } },
  { name: 'a b', description: 'Works.', inputSchema: { ...OBJECT, required: 'a' } },
  { name: 'bare', inputSchema: null },
  { name: 'odd', description: 'Hid\u200bden.', inputSchema: { ...OBJECT, $schema: 'urn:unknown' } },
];

const padded = (value, isLarge) => ({ ...value, ...(isLarge && { padding: PADDING }) });
const hello = (protocolVersion) => ({ protocolVersion, capabilities: { tools: {} } });

/** Each writes some traffic. All but the first two change what a late check would see. */
const STEPS = [
  (pipe, id, { tools, isLarge, flag }) =>
    pipe
      .client(request(id, 'tools/list', flag ? { cursor: 'next' } : {}))
      .server(result(id, padded({ tools }, isLarge))),
  (pipe, id, { isLarge, flag }) =>
    pipe
      .client(call(id))
      .server(result(id, padded({ content: [], structuredContent: { a: flag ? DEEP : 1 } }, isLarge))),
  (pipe) => pipe.server(notice('tools/list_changed')),
  (pipe, id, { flag }) => {
    const greeting = hello(flag ? '2025-06-18' : '2025-11-25');
    pipe.client(request(id, 'initialize', greeting)).server(result(id, greeting));
  },
  (pipe, _id, { flag }) => {
    const log = notice('message', flag ? { level: 'loud', data: 1 } : { level: 'info', data: 1, more: DEEP });
    pipe.write(`${JSON.stringify(log)}\n`.repeat(40));
  },
];

const steps = fc.array(
  fc.record({
    write: fc.constantFrom(STEPS[0], STEPS[0], STEPS[1], ...STEPS),
    server: fc.nat(1),
    tools: fc.shuffledSubarray(TOOLS, { minLength: 1 }),
    isLarge: fc.boolean(),
    flag: fc.boolean(),
  }),
  { minLength: 4, maxLength: 10 },
);

async function findingsIn(script) {
  const wire = new Transcript();
  const pipes = [];
  script.forEach(({ write, server, ...choices }, index) => {
    wire.options.address = `stdio:server-${server}`;
    write((pipes[server] ??= legacyPipe(wire)), index + 1, choices);
  });
  const engine = await wire.read();
  return {
    findings: engine.findings().map((finding) => [finding, engine.repeatsOf(finding)]),
    unobserved: engine.unobserved(),
    marks: (await engine.rowWindow('', 0, Infinity)).rows.map(({ findings }) => findings),
  };
}

const listing = (isLarge) =>
  mcpMock({
    'tools/list': (got, res) =>
      sendResult(res, got, padded({ tools: [{ name: 'probe', inputSchema: OBJECT }] }, isLarge)),
  });

const MISSING = { rule: 'review-description-missing' };

/** An engine whose checks of a large list have had no time yet. */
async function behind() {
  const idle = vi.spyOn(Backlog.prototype, 'catchUp').mockReturnValue();
  const app = await connectedToMock(listing(true)).finally(() => idle.mockRestore());
  expect(app.engine.totals().isChecking).toBe(true);
  expect(app.engine.findingsSoFar()).toEqual({ tallies: [], unobserved: [] });
  return app;
}

describe('checks that trail', () => {
  it('find the same, in the same order, as those that do not', async () => {
    const { add } = Object.getOwnPropertyDescriptors(Backlog.prototype);
    let [mayTrail, trailed] = [true, 0];
    const spy = vi.spyOn(Backlog.prototype, 'add').mockImplementation(function (job, characters) {
      add.value.call(this, job, mayTrail ? characters : 0);
      if (this.isBehind) trailed++;
    });
    onTestFinished(() => spy.mockRestore());
    const same = fc.asyncProperty(steps, async (script) => {
      mayTrail = false;
      const plain = await findingsIn(script);
      mayTrail = true;
      expect(await findingsIn(script)).toEqual(plain);
    });
    await fc.assert(same, { seed: 20270102, numRuns: 15 });
    expect(trailed).toBeGreaterThan(100);
  });

  it('catch up by themselves', async () => {
    const { engine, clock } = await behind();
    clock.skip(100);
    await expect.poll(() => engine.totals().isChecking).toBe(false);
    expect(engine.findingsSoFar().tallies).toMatchObject([MISSING]);
  });

  it.each([
    ['findings', (engine) => engine.findings()],
    ['a report', async (engine) => (await engine.report()).findings],
    [
      'a filter by rule',
      async (engine) => (await engine.rowWindow(`rule:${MISSING.rule}`, 0, 9)).rows[0].findings,
    ],
    ['printed rows', async (engine) => (await engine.rowsAfter('', 0, 99)).flatMap((row) => row.findings)],
  ])('are waited for by %s', async (_name, read) => {
    expect(await read((await behind()).engine)).toMatchObject([MISSING]);
  });

  it('are never those of a small message', async () => {
    const { engine } = await connectedToMock(listing(false));
    expect(engine.findingsSoFar().tallies).toMatchObject([MISSING]);
  });

  it('catch up at once when too much waits', () => {
    const [backlog, done] = [new Backlog(), []];
    for (let job = 0; job <= 1000; job++)
      backlog.add(() => void done.push(job), LARGE_CHARACTERS / (job + 1));
    expect(done).toEqual([...Array(1001).keys()]);
  });
});
