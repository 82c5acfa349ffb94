/** Reads a capture's operations as tests. */
import { countBefore } from '../../capture/count-before';
import { secretsOf } from '../../capture/masking/learned-secrets';
import type { Secrets } from '../../capture/masking/secrets';
import { Json } from '../../json/json';
import type { Connection } from '../../model/connection';
import type { Call } from '../../model/exchanges/exchange';
import type { Model } from '../../model/model';
import { partText } from '../../model/operations/content';
import type { Operation } from '../../model/operations/operation';
import type { Question } from '../../model/operations/question';
import { isFinal, isWaiting } from '../../model/operations/states';
import { RACE_MS } from '../../model/checks/race';
import { oneLine } from '../../model/phrases';
import type { RowClass } from '../../model/rows/row-index';
import type { Replay, ReplayMove } from '../../net/client/replay';
import { sliceBreaks, type Pause } from '../../net/ports/time-slices';
import type { EngineContext } from '../context';
import { callView } from '../operations/call';
import { ResultReader } from '../results/read';
import { withMarkedStandIns } from './handles';
import type { Move, RecordedServer, RecordedSession, Test } from './types';

const MAX_NAME = 100;

/** Whether a row is a message of the server's, by whose number a move is placed. */
export const isHeard = ({ from, kind, isBookkeeping }: RowClass): boolean =>
  from === 'server' && !isBookkeeping && kind !== 'close' && kind !== 'comment' && kind !== 'log';

export const nameOf = (context: EngineContext, operation: Operation, secrets: Secrets): string =>
  oneLine(secrets.text(`${operation.title} ${callView(context, operation).argumentsLine}`), MAX_NAME);

export const questionText = ({ parts, url }: Question): string =>
  JSON.stringify({ question: parts.length === 1 ? partText(parts[0]!) : parts.map(partText), url });

export const resultText = async (
  context: EngineContext,
  { origin }: Operation,
  pause: Pause,
): Promise<string | undefined> => origin && (await new ResultReader(context).read(origin, pause)).text;

/** What the client did in one operation, as far as the capture has been read. */
interface Course {
  first?: Call | undefined;
  moves: Move[];
  heard: number;
  /** The row in which the server left it waiting, until the client answers. */
  waitingRow?: number | undefined;
}

async function bodyAt({ payloads }: EngineContext, row: number): Promise<Json | undefined> {
  const envelope = (await payloads.read(row))?.envelope;
  return envelope && 'params' in envelope ? envelope.params : payloads.result(row);
}

async function movesAt(
  context: EngineContext,
  row: number,
  { waitingRow }: Course,
  answered: Call | undefined,
): Promise<ReplayMove[]> {
  const { model, payloads, protocols } = context;
  const { exchange, connection, method: notified = '' } = model.rows.classOf(row);
  const action = model.actionsByRow.get(row);
  const protocol = connection.identity?.protocol;
  // A cancel may send nothing, and a steer of a call sends a cancel too. Any other action is read from its message.
  if (action?.kind === 'cancel') return [{ kind: 'cancel' }];
  if (action) return action.decidedBy ? [{ kind: 'steer', input: action.input }] : [];
  if (!protocol || !exchange || exchange.request.follows !== undefined) return [];
  if (exchange.action?.kind === 'cancel' || exchange.action?.decidedBy) return [];
  const { method = notified, params = Json.parse('{}') } = answered ?? model.rows.calls.get(row) ?? {};
  return protocols.modules[protocol].replay.movesIn({
    method,
    params,
    reply: answered && (await payloads.read(row))?.envelope,
    waiting: waitingRow === undefined ? undefined : await bodyAt(context, waitingRow),
  });
}

/** One pass over the rows gives every operation's course. */
export async function readCourses(
  context: EngineContext,
  pause: Pause,
  only?: Operation,
): Promise<Map<Operation, Course>> {
  const { rows } = context.model;
  const courses = new Map<Operation, Course>();
  /** The server's requests, by the row of their reply. */
  const questions = new Map<number | undefined, Call>();
  for (let row = only?.firstRow ?? 0; row < rows.length; row++) {
    if (row % 256 === 0) await pause();
    const facts = rows.classOf(row);
    const answered = questions.get(row);
    const operation = answered?.operation ?? facts.operation;
    if (!operation || (only && operation !== only)) continue;
    let course = courses.get(operation);
    if (!course) courses.set(operation, (course = { moves: [], heard: 0 }));
    const call = rows.calls.get(row);
    if (isHeard(facts)) {
      course.heard++;
      if (facts.state) course.waitingRow = isWaiting(facts.state) ? row : undefined;
      if (call) questions.set(call.replyRow, call);
    } else if (!course.first)
      course.first = !answered && call?.method === operation.method ? call : undefined;
    else if (call || answered || facts.kind === 'action' || facts.kind === 'notification') {
      const [at, { heard }] = [(context.recorder.startedAt ?? 0) + rows.at(row), course];
      for (const { question, ...move } of await movesAt(context, row, course, answered)) {
        const wasWaiting = question !== undefined || course.waitingRow !== undefined;
        course.moves.push({ ...move, at, heard, wasWaiting, question: question && questionText(question) });
        if (question || move.kind === 'steer') course.waitingRow = undefined;
      }
    }
  }
  return courses;
}

export function obstacleTo({ isRaw, method, interference, origin, state }: Operation): string | undefined {
  if (interference?.alteration) return 'Wirelens intervened in it, so its outcome was not the server’s own.';
  if (isRaw) return 'It is a raw request, with an address and headers of its own.';
  // Its params would be read as a draft, which can hold what a protocol's `Replay` takes out.
  if (method === 'message') return 'Neither protocol has its method.';
  if (state === 'failed' && (!origin || 'exchange' in origin)) return 'It got no answer from the server.';
  return undefined;
}

async function testOf(
  context: EngineContext,
  operation: Operation,
  { first, moves, heard, waitingRow }: Course,
  replay: Replay,
  pause: Pause,
): Promise<Omit<Test, 'name'>> {
  const { trail, taskId, contextId, method, connection } = operation;
  const [request, obstacle] = [replay.requestOf(first!), obstacleTo(operation)];
  if (typeof request === 'string') return { request: { method }, skipped: obstacle ?? request };
  const result = await resultText(context, operation, pause);
  if (obstacle) return { request, skipped: obstacle, skippedResult: result };
  // Disconnecting leaves the state of a waiting task unknown.
  const { state, at } = trail.findLast((step) => step.state !== 'unknown')!;
  if (!isFinal(state) && !(isWaiting(state) && waitingRow !== undefined))
    return { request, skipped: 'The capture does not hold its outcome.' };

  const origin = context.recorder.startedAt ?? 0;
  const endedAt = origin + Math.max(at, isFinal(state) ? 0 : context.model.rows.at(waitingRow!));
  // A cancel that the result crossed in transit had no effect, and might have one next time.
  const made = moves.filter((move) =>
    move.kind === 'cancel' && state !== 'canceled' ? move.at < endedAt - RACE_MS : move.at <= endedAt,
  );
  // Closing the response is a cancel too, and has no message.
  const isClosed = state === 'canceled' && first!.exchange.close?.by === 'client';
  if (isClosed && !made.some(({ kind }) => kind === 'cancel'))
    made.push({ kind: 'cancel', at: endedAt, heard, wasWaiting: false });

  const { shortStandInKeys = [] } = context.model.connections.get(connection)!.record;
  const marked = (json: string | undefined): string | undefined =>
    json && withMarkedStandIns(json, shortStandInKeys);
  return {
    request: { ...request, params: marked(request.params) },
    recorded: {
      startedAt: origin + trail[0]!.at,
      endedAt,
      moves: made.map((move) => ({ ...move, input: marked(move.input) })),
      askedAt: trail.filter((step) => isWaiting(step.state)).map((step) => origin + step.at),
      state,
      result: result && Json.tryParse(result) ? marked(result) : result,
      taskId,
      contextId,
    },
  };
}

/** `strays` are the questions that named no call, in order. Their answers belong to no test, so the call might never end. */
function mayHaveAsked({ trail }: Operation, strays: Operation[]): boolean {
  const next = strays[countBefore(strays, (stray) => stray.trail[0]!.at > trail[0]!.at)];
  return next !== undefined && next.trail[0]!.at < trail.at(-1)!.at;
}

function serverFor(
  servers: Map<string, RecordedServer>,
  { name, place, identity }: Connection,
): RecordedServer {
  const key = JSON.stringify([name, place]);
  const empty = { sessions: [], destructiveTools: [], knownRules: [], methods: [] };
  if (!servers.has(key)) servers.set(key, { name, place, protocol: identity!.protocol, ...empty });
  return servers.get(key)!;
}

function grouped<T, Key>(items: T[], keyOf: (item: T) => Key): Map<Key, T[]> {
  const groups = new Map<Key, T[]>();
  for (const item of items) if (!groups.get(keyOf(item))?.push(item)) groups.set(keyOf(item), [item]);
  return groups;
}

/** The client's calls of each connection. */
function callsOf({ rows }: Model): Map<Connection, Call[]> {
  const calls = rows.calls.values().filter(({ row }) => rows.classOf(row).from === 'client');
  return grouped(calls, ({ row }) => rows.classOf(row).connection);
}

/** The servers to which the capture holds a call. */
export async function recordedServers(context: EngineContext): Promise<RecordedServer[]> {
  const { model, capture, recorder, protocols } = context;
  const pause = sliceBreaks(recorder.clock);
  const secrets = await secretsOf(capture, pause);
  const courses = [...(await readCourses(context, pause))];
  const byConnection = grouped(courses, ([{ connection }]) => connection);
  const rules = grouped(
    [...model.findings.tallies, ...model.findings.unobserved],
    ({ connection }) => connection,
  );
  const calls = callsOf(model);
  const servers = new Map<string, RecordedServer>();
  for (const connection of model.servers) {
    const { id, identity, catalog, restarts } = connection;
    if (!identity) continue;
    const server = serverFor(servers, connection);
    const { replay } = protocols.modules[identity.protocol];
    const own = calls.get(connection) ?? [];
    for (const { name, effect } of catalog.tools)
      if (effect === 'destructive') server.destructiveTools.push(name);
    for (const { rule } of rules.get(id) ?? []) server.knownRules.push(rule);
    for (const method of new Set(own.map((call) => call.method))) server.methods.push(method);

    const pins = replay.pinsOf(identity, own);
    const sessions = new Map<number, RecordedSession>();
    const all = byConnection.get(id) ?? [];
    const strays = all.flatMap(([operation, { first, heard }]) => (!first && heard > 0 ? operation : []));
    for (const [operation, course] of all.filter(([, { first }]) => first)) {
      const restart = countBefore(restarts, ({ row }) => row > course.first!.row);
      if (!sessions.has(restart)) sessions.set(restart, { pins, tests: [] });
      const test = mayHaveAsked(operation, strays)
        ? {
            request: { method: operation.method },
            skipped: 'It ran beside other calls, and a question came that could be for any.',
          }
        : await testOf(context, operation, course, replay, pause);
      sessions.get(restart)!.tests.push({ name: nameOf(context, operation, secrets), ...test });
    }
    server.sessions.push(...sessions.values());
  }
  return [...servers.values()].filter(({ sessions }) => sessions.length > 0);
}
