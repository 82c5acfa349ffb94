/** Shorthand for A2A tests: what a mock agent says, and an engine that is connected to an agent. */
import { expect } from 'vitest';
import { partsText } from '../../../src/core/model/operations/content';
import { startMock } from '../../servers/http/mock';
import { agentMock, event, openStream, sendResult, task } from '../wire';
import { serve, startEngine } from './engine';

export const say = (text) => ({ type: 'text', text }) as const;

export const agentSays = (parts, messageId = 'm1') => ({
  messageId,
  contextId: 'c1',
  role: 'ROLE_AGENT',
  parts: typeof parts === 'string' ? [{ text: parts }] : parts,
});

const status = (state, message?) => ({ state: `TASK_STATE_${state}`, message });

export const snapshot = (state, message?, more = {}) =>
  task(state, { status: status(state, message), ...more });

export const update = (state, message?) => ({
  statusUpdate: { taskId: 't1', contextId: 'c1', status: status(state, message) },
});

export const artifact = (text, artifactId = 'a') => ({ artifactId, parts: [{ text }] });

export const chunk = (text, append = false, artifactId = 'a') => ({
  artifactUpdate: { taskId: 't1', contextId: 'c1', append, artifact: artifact(text, artifactId) },
});

const events = ({ body }, results) => results.map((result) => event({ id: body.id, result })).join('');

export const replies = (result) => (got, res) => sendResult(res, got, result);

export const streams =
  (...results) =>
  (got, res) =>
    openStream(res).end(events(got, results));

/** A handler whose stream stays open, for the test to write to. */
export function heldStream(...opening) {
  let latest;
  const handler = (got, res) => {
    latest = { got, res };
    openStream(res).write(events(got, opening));
  };
  return Object.assign(handler, {
    write: (...results) => latest.res.write(events(latest.got, results)),
    end: (...results) => latest.res.end(events(latest.got, results)),
    cut: () => latest.res.destroy(),
  });
}

/** One handler for each request, and the last for all after it. */
export function inTurn(...handlers) {
  return (got, res) => (handlers.length > 1 ? handlers.shift() : handlers[0])(got, res);
}

const MARKS = { turn: '>', message: '<', artifact: '#', error: '!' };

/** The open conversation, an entry to a line. A question is marked with "?". */
export const transcriptOf = (engine, connection) =>
  engine
    .transcript(connection, undefined, { limit: Infinity })
    .entries.flatMap(({ type, label, state, content, folded, completes }) => {
      if (type === 'state') return state;
      const mark = type === 'message' && state ? '?' : MARKS[type];
      const prefix =
        type === 'turn' && label ? `${label}: ` : folded.length > 0 ? `(+${folded.length}) ` : '';
      return [`${mark} ${prefix}${partsText(content.parts)}`, ...(completes ? ['completed'] : [])];
    });

/** A decoded protobuf message has every field, and ProtoJSON only those that are set. */
const withoutDefaults = (message) =>
  JSON.parse(JSON.stringify(message), (_, value) => (value === '' ? undefined : value));

export async function connectTo(starting, { headers = [], pins = {}, path = '', slots = Infinity } = {}) {
  const server = await serve(starting);
  const app = startEngine({ slots });
  const trust = server.grpc && { trustedOrigins: [server.grpc.url] };
  const connection = await app.connect(server.url + path, headers, { ...trust, ...pins });
  const { engine, clock, operation } = app;
  /** As `until`, but with time passing quickly, for what takes polls. */
  const soon = (id, expected) => expect.poll(() => (clock.skip(250), operation(id))).toMatchObject(expected);
  return {
    ...app,
    server,
    connection,
    soon,
    send: (text, more = {}) => engine.message(connection, { parts: [say(text)], ...more }),
    /** Resolves to a method's parsed result. */
    ask: async (method, params = {}) => {
      const id = await engine.request(connection, method, JSON.stringify(params));
      await expect.poll(() => operation(id).state).not.toBe('submitted');
      expect(operation(id).state, operation(id).output).toBe('completed');
      return JSON.parse((await engine.result(id)) ?? 'null');
    },
    /** Every message that reached the agent, on any binding. */
    messages: () => [
      ...server.received.flatMap(({ body }) => (body?.params ?? body)?.message ?? []),
      ...(server.grpc?.calls ?? []).flatMap(({ request }) =>
        withoutDefaults(request?.message ?? request?.request ?? []),
      ),
    ],
    notes: async () => (await app.rows('kind:log')).map(({ text }) => text).join('\n'),
    offers: (id) => engine.card(id).offers.map(({ label }) => label),
    quiet: () => expect.poll(() => engine.totals().openRequests).toBe(0),
  };
}

export const connectToMock = (handlers, card = {}, options = {}) =>
  connectTo(startMock(agentMock(handlers, card)), options);

/** Connects to a mock and starts one task. */
export async function runMock(handlers, draft = {}) {
  const app = await connectToMock(handlers);
  return { ...app, id: await app.send('go', draft) };
}
