import fc from 'fast-check';
import { expect, it } from 'vitest';
import { startEngine } from '../../../../../e2e/support/in-process/engine';
import { greeting } from '../../../../../e2e/support/wire';
import { decodeUtf8, encodeUtf8 } from '../../../framing/bytes';
import { PieceQueue } from '../../../net/ports/piece-queue';

const SEEDED = { seed: 20_260_728, numRuns: 25, endOnFailure: true };
const TIME_LIMITS = [4000, 20_000, 120_000];
const ADDRESSES = {
  sse: 'http://127.0.0.1/mcp',
  body: 'http://127.0.0.1/mcp',
  failure: 'http://127.0.0.1/mcp',
  websocket: 'ws://127.0.0.1/mcp',
  stdio: 'stdio:server',
};

/** A network in memory, since a socket cuts bytes where it likes. Nothing is dialled. */
function scripted(kind, reply, onCallRead) {
  const fair = ({ id, method }) => {
    const result = { 'server/discover': {}, initialize: greeting(), 'tools/list': { tools: [] } }[method];
    return id === undefined || !method
      ? []
      : [encodeUtf8(`${JSON.stringify({ jsonrpc: '2.0', id, result: result ?? {} })}\n`)];
  };
  return async ({ body, channel }) => {
    const queue = new PieceQueue();
    let hasCall = false;
    async function read() {
      const piece = await queue.read();
      if (hasCall && !piece.bytes) onCallRead();
      return piece;
    }
    const take = (text) => {
      const message = JSON.parse(text ?? '{}');
      const pieces = reply(message);
      for (const bytes of pieces ?? fair(message)) queue.push({ bytes });
      hasCall ||= message.method === 'tools/call';
      if (!channel || hasCall) queue.end({});
      return pieces;
    };
    const isScripted = !channel && take(body);
    const { id, method } = JSON.parse(body ?? '{}');
    const usual = body && (id === undefined || !method) ? 202 : 200;
    const status = channel === 'websocket' ? 101 : isScripted && kind === 'failure' ? 500 : usual;
    const headers = [
      ['content-type', isScripted && kind === 'sse' ? 'text/event-stream' : 'application/json'],
    ];
    return { head: { status, statusText: '', headers }, read, write: (bytes) => take(decodeUtf8(bytes)) };
  };
}

/** Connects, calls, and gives all that can be seen of it but the times. */
async function outcome(kind, reply, hurried = []) {
  let onCallRead;
  const callRead = new Promise((resolve) => (onCallRead = resolve));
  const { engine, call, shown, clock } = startEngine({ send: scripted(kind, reply, onCallRead) });
  clock.hurry(...hurried);
  const { connection, diagnosis } = await engine.connect(ADDRESSES[kind], [], { protocol: 'mcp' });
  if (connection) {
    await engine.wholeCatalog(connection.id);
    await call(connection.id, 'probe');
    await callRead;
    await clock.nextTask();
    await engine.disconnect(connection.id);
  }
  const rows = (await shown()).filter(({ kind: rowKind }) => rowKind !== 'close' && rowKind !== 'log');
  const frames = await Promise.all(
    rows.map(async ({ row, from, label, summary, size }) => ({
      from,
      label,
      summary,
      size,
      payload: await engine.payload(row),
    })),
  );
  const results = await Promise.all(engine.operations().map(({ id }) => engine.result(id)));
  structuredClone([engine.cards(0, 99), engine.connections(), connection && engine.catalog(connection.id)]);
  // Our own messages shift the rows: those of findings, and that after which a server's operation is named.
  const operations = engine.operations().map((operation) => ({ ...operation, id: undefined }));
  const findings = engine.findings().map((finding) => ({ ...finding, row: undefined }));
  return { diagnosis, frames, results, operations, findings };
}

const KEYS =
  'content contents messages text data uri resource task taskId status resultType inputRequests requestState method params message mode requestedSchema progress progressToken requestId _meta tools resources prompts resourceTemplates uriTemplate arguments name inputSchema outputSchema nextCursor capabilities protocolVersion supportedVersions serverInfo code error result isError elicitations __proto__'.split(
    ' ',
  );
const WORDS =
  'task input_required working completed url é€😀 2026-07-28 2025-11-25 {a}{?b*} elicitation/create sampling/createMessage roots/list ping notifications/progress notifications/cancelled notifications/tasks notifications/message'.split(
    ' ',
  );
const word = fc.constantFrom(...WORDS);
const { object } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    fc.oneof(word, fc.constantFrom(null, true, 0, 4, -32_022, '')),
    tie('object'),
    fc.array(tie('value'), { maxLength: 3 }),
  ),
  object: fc.dictionary(fc.constantFrom(...KEYS), tie('value'), { maxKeys: 8 }),
}));

/** Texts that are, or come close to, MCP. `"ID"` stands for the request's id, and `"OWN"` for a new one. */
const text = fc.oneof(
  {
    weight: 5,
    arbitrary: fc
      .oneof(
        fc.record({ id: fc.constant('ID'), result: object }),
        fc.record({ id: fc.constantFrom('ID', null), error: object }),
        fc.record({ id: fc.constantFrom(undefined, 'OWN', ['OWN']), method: word, params: object }),
      )
      .map((message) => JSON.stringify(message)),
  },
  { weight: 1, arbitrary: fc.json({ maxDepth: 2 }) },
  { weight: 1, arbitrary: fc.string({ unit: 'binary' }) },
);
const texts = fc.array(text, { minLength: 1, maxLength: 5 });
const ending = fc.constantFrom('\n', '\r\n');

function framed(kind, given, end, id) {
  const lines = given.map((line, index) => line.replace('"ID"', id).replace('"OWN"', index));
  if (kind === 'websocket') return lines.map(encodeUtf8);
  if (kind === 'sse')
    return [encodeUtf8(lines.map((line) => `: hi${end}data: ${line}${end}${end}`).join(''))];
  return [encodeUtf8(kind === 'stdio' ? lines.join(end) + end : lines[0])];
}

function cut(bytes, sizes) {
  const pieces = [];
  for (let at = 0; at < bytes.length; at += pieces.at(-1).length)
    pieces.push(bytes.subarray(at, at + sizes[pieces.length % sizes.length]));
  return pieces;
}

it.each(['sse', 'body', 'failure', 'stdio'])(
  'shows the same under any split of a reply (%s)',
  async (kind) => {
    const sizes = fc.array(fc.integer({ min: 1, max: 9 }), { minLength: 1 });
    const property = fc.asyncProperty(texts, ending, sizes, async (given, end, cuts) => {
      const played = (split) =>
        outcome(kind, ({ method, id }) =>
          method === 'tools/call' ? split(framed(kind, given, end, id)[0]) : undefined,
        );
      // What we send in answer goes out as soon as it can, so it and its empty response have no fixed place.
      const seen = async (split) => {
        const { frames, ...rest } = await played(split);
        return { ...rest, frames: frames.filter(({ from, size }) => from === 'server' && size > 0) };
      };
      expect(await seen((bytes) => cut(bytes, cuts))).toEqual(await seen((bytes) => [bytes]));
    });
    await fc.assert(property, SEEDED);
  },
);

it.each(Object.keys(ADDRESSES))(
  'ends in a diagnosis or an operation, whatever any request gets (%s)',
  async (kind) => {
    const step = fc.constantFrom('server/discover', 'initialize', 'tools/list', 'tools/call', 'tools/call');
    const noise = fc.option(fc.uint8Array({ maxLength: 60 }), { freq: 2 });
    const property = fc.asyncProperty(step, texts, ending, noise, async (target, given, end, bytes) => {
      const { diagnosis, operations } = await outcome(
        kind,
        ({ method, id }) =>
          method === target ? [...framed(kind, given, end, id), ...(bytes ? [bytes] : [])] : undefined,
        TIME_LIMITS,
      );
      if (diagnosis) expect(`${diagnosis.title} ${diagnosis.cause}`).not.toMatch(/undefined|was stopped/);
      else expect(operations.map(({ method }) => method)).toContain('tools/call');
    });
    await fc.assert(property, SEEDED);
  },
);
