import { expect, it } from 'vitest';
import { textOf } from '../../../../e2e/fixtures/files';
import { Capture } from '../../capture/capture';
import { sequenceApi } from '../../engine/overviews/sequence';
import { ProtocolLoader } from '../../engine/protocols';
import { otlpText } from '../../formats/otlp/write';
import { encodeUtf8, NO_BYTES } from '../../framing/bytes';
import { TrafficRecorder } from '../../net/client/traffic-recorder';
import { Recorder } from '../../net/transport/recorder';
import { Model } from '../model';
import { Payloads } from '../rows/payloads';
import { CallTree } from './call-tree';

const protocols = await new ProtocolLoader().loadAll();

const traceparent = (trace, span) => `00-${trace.repeat(32)}-${String(span).padStart(16, 'f')}-01`;

/** Taps that are named after their servers. `callers` is what `--caller` says for each. */
function system(callers = {}) {
  const [capture, model] = [new Capture(), new Model(protocols)];
  let [time, exchanges] = [0, 0];
  const clock = { now: () => time, nextTask: async () => {}, after: () => () => {} };
  const recorder = new Recorder(capture, model, { direct: { route: 'direct', blindSpots: [] } }, clock);
  const taps = new Map();
  const json = (members) => encodeUtf8(JSON.stringify({ jsonrpc: '2.0', ...members }));

  /** Starts a tool call, and returns what ends it. `trace` is a hex digit and a span's number. */
  function call(
    server,
    name,
    { client, trace, meta, headers = [], method = 'tools/call', answer = [], lag = 0 } = {},
  ) {
    const url = `http://${server}.test/`;
    const source = { address: url, route: 'direct', name: server, caller: callers[server] };
    if (!taps.has(server)) taps.set(server, new TrafficRecorder(recorder, protocols, source));
    const see = (observation, bytes = NO_BYTES) => (
      time++,
      recorder.asOf(time - lag, () => taps.get(server).see(observation, bytes))
    );
    const exchange = ++exchanges;
    const _meta = {
      'io.modelcontextprotocol/clientInfo': client && { name: client },
      traceparent: meta && traceparent(...meta),
    };
    const params = method === 'initialize' ? { clientInfo: { name: client } } : { name, _meta };
    const sent = [...headers, ...(trace ? [['traceparent', traceparent(...trace)]] : [])];
    see(
      { type: 'request', exchange, method: 'POST', url, headers: sent },
      json({ id: exchange, method, params }),
    );
    return () => {
      const head = [['content-type', 'application/json'], ...answer];
      see({ type: 'response', exchange, status: 200, statusText: '', headers: head });
      see({ type: 'chunk', exchange }, json({ id: exchange, result: { content: [] } }));
      see({ type: 'close', exchange, by: 'server' });
    };
  }

  const tree = new CallTree(model);
  const outline = () =>
    tree.branches
      .map(
        ({ operation, depth, parent }) =>
          '>'.repeat(depth) + operation.title + (parent?.by === 'time' ? '?' : ''),
      )
      .join(' ');
  const payloads = new Payloads(capture, model);
  return { call, outline, model, payloads, sequence: sequenceApi({ capture, model, payloads, recorder }) };
}

it('follows a trace over several hops, though no parent id is one that was seen', () => {
  const { call, outline } = system({ b: 'a' });
  call('a', 'first', { trace: ['1', 1] });
  call('a', 'second', { trace: ['2', 2] });
  call('b', 'delegated', { trace: ['1', 3] });
  call('c', 'sibling', { client: 'A', meta: ['1', 4] });
  call('c', 'deep', { client: 'b', meta: ['1', 5] });
  call('c', 'other', { client: 'a', meta: ['2', 6] });
  expect(outline()).toBe('first >delegated >>deep >sibling second >other');
});

it('puts the calls of an unknown caller under the root of their trace, and never under each other', () => {
  const { call, outline } = system();
  call('a', 'task', { client: 'desktop', trace: ['1', 1] });
  call('b', 'slow', { client: 'sdk', trace: ['1', 2] });
  call('c', 'quick', { client: 'sdk', trace: ['1', 3] })();
  call('b', 'left', { client: 'sdk', trace: ['2', 4] });
  call('c', 'right', { client: 'sdk', trace: ['2', 5] })();
  call('b', 'up', { trace: ['3', 6] });
  call('c', 'down', { trace: ['3', 6] })();
  expect(outline()).toBe('task >slow >quick left right up down');
});

it('only infers a parent for a caller that the root of the trace is not known to have called', () => {
  const { call, outline } = system({ search: 'planner', files: 'writer' });
  call('search', 'lookup', { trace: ['1', 1] });
  call('files', 'save', { trace: ['1', 2] })();
  call('mail', 'send', { client: 'files', trace: ['2', 3] })();
  call('search', 'second', { trace: ['2', 4] });
  call('mail', 'again', { client: 'files', trace: ['2', 5] })();
  expect(outline()).toBe('lookup >save? send second >again?');
});

it('only infers a parent in the trace if the callers look alike, and takes that back if the child outlives it', () => {
  const { call, outline } = system();
  const end = call('a', 'task', { trace: ['1', 1] });
  call('b', 'inside', { trace: ['1', 2] })();
  call('b', 'longer', { trace: ['1', 3] });
  expect(outline()).toBe('task >inside? >longer?');
  end();
  expect(outline()).toBe('task >inside? longer');
});

it('tells two tasks of one trace apart by a traceparent that was passed on, and else settles for their root', () => {
  const { call, outline } = system({ a: 'desktop', b: 'a', c: 'b' });
  call('a', 'task', { trace: ['1', 1] });
  call('b', 'one', { trace: ['1', 2] });
  call('b', 'two', { trace: ['1', 3] });
  call('c', 'passed', { trace: ['1', 2] });
  call('c', 'either', { trace: ['1', 4] });
  expect(outline()).toBe('task >one >>passed >two >either');
});

it('infers by time only for the one task that the caller was working on', () => {
  const { call, outline } = system();
  const end = call('a', 'task');
  call('b', 'own', { client: 'a' })();
  call('b', 'unrelated', { client: 'desktop' })();
  call('b', 'unnamed')();
  call('b', 'traced', { client: 'a', trace: ['1', 1] })();
  const endSecond = call('a', 'second');
  call('b', 'either', { client: 'a' })();
  call('b', 'sibling', { client: 'a', trace: ['1', 2] })();
  end();
  endSecond();
  call('b', 'late', { client: 'a' })();
  call('a', 'foreign', { trace: ['2', 3] });
  call('b', 'background', { client: 'a', trace: ['3', 4] })();
  expect(outline()).toBe(
    'task >own? >traced? >sibling? unrelated unnamed second either late foreign background',
  );
});

it('goes by when a tap saw a call, though the task’s end reached the capture first', () => {
  const { call, outline } = system({ b: 'a' });
  call('a', 'quick')();
  call('b', 'lagging', { lag: 3 });
  call('a', 'second')();
  call('a', 'third');
  call('b', 'either', { lag: 4 });
  expect(outline()).toBe('quick >lagging? second third either');
});

it('nests work that goes on after the answer, in the trace that the answer names', () => {
  const { call, outline } = system({ b: 'a' });
  call('a', 'task', { answer: [['traceresponse', traceparent('1', 1)]] })();
  call('b', 'later', { trace: ['1', 2] });
  expect(outline()).toBe('task >later');
});

it('gives each caller a lifeline, and knows a session by its handshake', async () => {
  const { call, sequence } = system();
  const session = (id) => [['mcp-session-id', `session-of-${id}`]];
  for (const client of ['Agent', 'editor;'])
    call('tools', '', { method: 'initialize', client, answer: session(client) })();
  call('agent', 'ask', { headers: [['user-agent', 'python-httpx/0.28']] });
  call('tools', 'own', { headers: session('Agent') });
  call('tools', 'theirs', { headers: session('editor;') });
  call('tools', 'namesake', { client: 'tools' });
  expect((await sequence.mermaid('method:tools/call')).trim().split('\n  ').slice(1)).toEqual([
    'participant C as python-httpx',
    'participant C2 as editor#59;',
    'participant C3 as tools',
    'participant S2 as 2 agent',
    'participant S1 as 1 tools',
    'C->>S2: tools/call ask',
    'S2->>S1: tools/call own',
    'C2->>S1: tools/call theirs',
    'C3->>S1: tools/call namesake',
  ]);
});

it('exports the same parents as spans, and keeps the caller’s own span as a link', async () => {
  const { call, model, payloads } = system({ b: 'a', c: 'b' });
  call('a', 'task');
  call('b', 'inferred', { trace: ['1', 1] });
  call('c', 'traced', { trace: ['1', 2] });
  const text = await textOf(otlpText({ startedAt: 0 }, model, payloads));
  const [task, inferred, traced] = JSON.parse(text).resourceSpans[0].scopeSpans[0].spans;
  const by = (stringValue) => expect.arrayContaining([{ key: 'wirelens.parent.by', value: { stringValue } }]);
  expect(inferred).toMatchObject({
    traceId: task.traceId,
    parentSpanId: task.spanId,
    attributes: by('time'),
  });
  expect(traced).toMatchObject({
    traceId: task.traceId,
    parentSpanId: inferred.spanId,
    attributes: by('trace'),
  });
  expect(traced.links).toEqual([{ traceId: '1'.repeat(32), spanId: 'fffffffffffffff2' }]);
});
