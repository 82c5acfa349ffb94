import fc from 'fast-check';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import * as agents from '../../../../../e2e/support/transcripts/a2a';
import {
  A2A,
  chunk,
  ENDING,
  MCP,
  progress,
  saying,
  status,
} from '../../../../../e2e/support/transcripts/floods';
import {
  call,
  legacyPipe,
  modernHttp,
  result,
  session,
} from '../../../../../e2e/support/transcripts/mcp-conversations';
import { rpc, Transcript } from '../../../../../e2e/support/transcripts/transcript';
import { task } from '../../../../../e2e/support/wire';
import { a2a } from '../../../a2a/protocol';
import { A2aResult } from '../../../a2a/read/result';
import { encodeLoosely } from '../../../grpc/codec';
import { withPrefix } from '../../../grpc/messages';
import { rpcAt } from '../../../grpc/services';
import { mcp } from '../../../mcp/protocol';
import { FrameReader } from '../../../model/exchanges/frame-reader';
import { Transcript as TaskTranscript } from '../../../model/operations/transcript';

const textOf = (message) => (typeof message === 'string' ? message : JSON.stringify(message));

const asEvents = (messages, { lineEnd, ids }) =>
  messages
    .map((message, n) => `${ids ? `id: ${n % ids}\n` : ''}data: ${textOf(message)}\n\n`)
    .join('')
    .replaceAll('\n', lineEnd);

function writeInChunks(stream, content, { chunkBytes }) {
  const bytes = Buffer.from(content);
  for (let start = 0; start < bytes.length; start += chunkBytes)
    stream.write(bytes.subarray(start, start + chunkBytes));
}

function sendEvents(stream, messages, form) {
  writeInChunks(stream, asEvents(messages, form), form);
  stream.end();
}

const opening = [{ task: task('WORKING') }, chunk(saying(0), { append: false })];
const CHUNKS = Array.from({ length: 60 }, (_, n) => chunk(saying(n)));
const inEnvelopes = (events) => events.map((event) => rpc({ id: 1, result: event }));

const GRPC = {
  url: 'http://127.0.0.1:1/lf.a2a.v1.A2AService/SendStreamingMessage',
  headers: { 'content-type': 'application/grpc', 'a2a-version': '1.0' },
};

/** What protobuf cannot hold is sent as an empty message. */
function inProtobuf(side, json) {
  try {
    return withPrefix(encodeLoosely(rpcAt(GRPC.url)[side], JSON.stringify(json)));
  } catch {
    return withPrefix(new Uint8Array());
  }
}

const SCENES = {
  'MCP on HTTP': [
    MCP,
    (wire, messages, form) => sendEvents(session(wire).post(call(1, 'p')).stream(), messages, form),
  ],
  'MCP 2026-07-28': [
    MCP,
    (wire, messages, form) => {
      const _meta = { progressToken: 'p', ...(form.ids && { 'io.modelcontextprotocol/logLevel': 'debug' }) };
      sendEvents(modernHttp(wire)(1, 'tools/call', { name: 'work', _meta }).stream(), messages, form);
    },
  ],
  'MCP on stdio': [
    MCP,
    (wire, messages, form) => {
      const text = messages.map((message) => textOf(message) + form.lineEnd).join('');
      writeInChunks(legacyPipe(wire).client(call(1, 'p')), text, form);
    },
  ],
  'A2A in JSON-RPC': [
    A2A,
    (wire, events, form) =>
      sendEvents(agents.stream(wire), inEnvelopes([...opening, ...events, ENDING]), form),
  ],
  'A2A in HTTP+JSON': [
    A2A,
    (wire, events, form) =>
      sendEvents(
        agents.rest(wire, '/message:stream', agents.saying()).stream(),
        [...opening, ...events],
        form,
      ),
  ],
  'A2A in gRPC': [
    A2A,
    (wire, events, form) => {
      const stream = wire.request({ ...GRPC, body: inProtobuf('request', agents.saying()) });
      const messages = [...opening, ...events, ENDING].map((event) => inProtobuf('response', event));
      writeInChunks(stream.head(200, GRPC.headers), Buffer.concat(messages), form);
    },
  ],
  'a second turn, which sends the artifact again and goes on': [
    A2A,
    (wire, events, form) => {
      const again = agents.saying({ taskId: 't1' });
      sendEvents(agents.stream(wire), inEnvelopes([...opening, ...events.slice(0, -12), ENDING]), form);
      const second = agents.call(wire, 'SendStreamingMessage', again).events(opening[0]);
      sendEvents(second, inEnvelopes([chunk(saying(0)), ...events, ENDING]), form);
    },
  ],
  'a reply, whose stream begins with messages that are known': [
    A2A,
    (wire, events, form) => {
      const question = status({ ...saying(1), messageId: 'q' }, { state: 'TASK_STATE_INPUT_REQUIRED' });
      sendEvents(agents.stream(wire), inEnvelopes([...opening, ...events.slice(0, 30), question]), form);
      const second = agents.call(wire, 'SendStreamingMessage', agents.saying({ taskId: 't1' })).events();
      sendEvents(second, inEnvelopes([...opening, ...CHUNKS, ...events, ENDING]), form);
    },
  ],
  'two streams of one task, which differ near their end': [
    A2A,
    (wire, events, form) => {
      const first = agents.stream(wire, ...opening);
      writeInChunks(first, asEvents(inEnvelopes(CHUNKS), form), form);
      const streams = [first, agents.subscribe(wire, opening[0])];
      const changed = events.with(-5, chunk({ parts: [{ text: 'other' }] }));
      [events, changed].forEach((own, index) =>
        sendEvents(streams[index], inEnvelopes([opening[1], ...own, ENDING]), form),
      );
    },
  ],
};

/** Stretches in which one to three usual messages take turns, each followed by an odd one or by none. */
const streamOf = ({ usual, odd }) =>
  fc
    .array(
      fc.record({
        turns: fc.array(fc.constantFrom(...usual.slice(0, 3), ...usual), { minLength: 1, maxLength: 3 }),
        length: fc.integer({ min: 20, max: 90 }),
        interruption: fc.option(fc.constantFrom(...odd)),
      }),
      { minLength: 1, maxLength: 4 },
    )
    .map((stretches) =>
      stretches
        .flatMap(({ turns, length, interruption }) => [
          ...Array.from({ length }, (_, index) => turns[index % turns.length]),
          ...(interruption ? [interruption] : []),
        ])
        .map((make, n) => make(n)),
    );

const forms = fc.record({
  lineEnd: fc.constantFrom('\n', '\r\n'),
  ids: fc.constantFrom(0, 70, 1000),
  chunkBytes: fc.integer({ min: 2000, max: 30_000 }),
});

async function everythingIn(engine) {
  const operations = engine.operations();
  return {
    rows: (await engine.rowWindow('', 0, Infinity)).rows,
    findings: engine.findings().map((finding) => [finding.count, engine.repeatsOf(finding)]),
    unobserved: engine.unobserved(),
    operations,
    cards: engine.cards(0, 10),
    results: await Promise.all(operations.map(async ({ id }) => (await engine.resultValue(id))?.file.text())),
    texts: await Promise.all(operations.map(({ id }) => engine.result(id))),
    transcript: engine.transcript('c1', undefined, { limit: 1000 }),
  };
}

async function withoutRuns(read) {
  const spies = [mcp, a2a].map((protocol) => vi.spyOn(protocol, 'variationOf').mockReturnValue(undefined));
  spies.push(vi.spyOn(A2aResult.prototype, 'addRepeat').mockReturnValue(false));
  try {
    return await read();
  } finally {
    for (const spy of spies) spy.mockRestore();
  }
}

function countRepeats() {
  const spy = vi.spyOn(FrameReader.prototype, 'repeat');
  onTestFinished(() => spy.mockRestore());
  return () => spy.mock.calls.length;
}

describe('a run of like frames', () => {
  it.each(Object.entries(SCENES))('reads as if each were parsed: %s', async (_name, [messages, write]) => {
    const repeats = countRepeats();
    const same = fc.asyncProperty(streamOf(messages), forms, async (stream, form) => {
      const wire = new Transcript();
      write(wire, stream, form);
      const read = async () => everythingIn(await wire.read());
      expect(await read()).toEqual(await withoutRuns(read));
    });
    await fc.assert(same, { seed: 20270102, numRuns: 12 });
    expect(repeats()).toBeGreaterThan(0);
  });

  it.each([
    ['texts between data', (n) => chunk(n % 3 === 0 ? { parts: [{ data: { n } }] } : saying(n + 9))],
    ['chunks that carry a status', (n) => chunk(saying(n + 9), { status: { state: 'TASK_STATE_WORKING' } })],
  ])('leaves nothing out of the result: %s', async (_name, make) => {
    const wire = new Transcript();
    const events = Array.from({ length: 200 }, (_, n) => make(n));
    const form = { lineEnd: '\n', chunkBytes: Infinity };
    sendEvents(agents.stream(wire), inEnvelopes([...opening, ...events, ENDING]), form);
    const read = async () => everythingIn(await wire.read());
    expect(await read()).toEqual(await withoutRuns(read));
  });

  it('keeps and counts the same messages, when there are more than a turn holds', async () => {
    const wire = new Transcript();
    // Every seventh has been said before, and every eleventh has an id that is known.
    const said = (n) => ({ ...saying(n % 7 ? n : 14), messageId: `m${n % 7 && n % 11 ? n : 14}` });
    const events = Array.from({ length: 12_200 }, (_, n) => status(said(n)));
    sendEvents(agents.stream(wire), inEnvelopes([opening[0], ...events]), {
      lineEnd: '\n',
      chunkBytes: 9000,
    });
    const skips = vi.spyOn(TaskTranscript.prototype, 'skipMessage');
    onTestFinished(() => skips.mockRestore());
    const read = async () => (await wire.read()).transcript('c1', undefined, { limit: 100 });
    expect(await read()).toEqual(await withoutRuns(read));
    expect(skips).toHaveReturnedWith(true);
  });

  it('has each of its faults counted, and put on its row', async () => {
    const repeats = countRepeats();
    const wire = new Transcript();
    // Each fall begins a run, in which only that first frame is at fault.
    const falling = Array.from({ length: 4400 }, (_, n) => progress({ progress: n % 4 }));
    const unknown = Array.from({ length: 1500 }, (_, n) =>
      progress({ progress: n, progressToken: 'unknown' }),
    );
    const form = { lineEnd: '\n', chunkBytes: 20_000 };
    sendEvents(session(wire).post(call(1, 'p')).stream(), [...falling, ...unknown], form);
    const engine = await wire.read();
    for (const [rule, count] of [
      ['mcp-progress-not-rising', 1099],
      ['mcp-progress-token-unknown', 1500],
    ]) {
      expect(engine.findings()).toContainEqual(expect.objectContaining({ rule, count }));
      expect((await engine.rows({ filter: `rule:${rule}`, limit: 0 })).total).toBe(count);
    }
    expect(repeats()).toBeGreaterThan(400);
  });

  it('counts no fault that rests on a masked value', async () => {
    const wire = new Transcript();
    const parts = (n) => [{ text: 'a', metadata: n === 1200 ? 'MASKED-1***' : `m${n}` }];
    const events = Array.from({ length: 1300 }, (_, n) => chunk({ parts: parts(n) }));
    sendEvents(agents.stream(wire), inEnvelopes([...opening, ...events, ENDING]), {
      lineEnd: '\n',
      chunkBytes: Infinity,
    });
    expect((await wire.read()).findings()).toMatchObject([{ count: 1299 }]);
  });

  it('is parsed only at its ends, and still has its fault found', async () => {
    const repeats = countRepeats();
    const wire = new Transcript();
    const messages = Array.from({ length: 1000 }, (_, n) => progress({ progress: n === 700 ? 5 : n }));
    const form = { lineEnd: '\n', chunkBytes: Infinity };
    sendEvents(session(wire).post(call(1, 'p')).stream(), [...messages, result(1)], form);
    const engine = await wire.read();
    expect(engine.findings()).toMatchObject([{ message: 'Progress fell from 699 to 5.', count: 1 }]);
    expect(repeats()).toBeGreaterThan(970);
  });
});
