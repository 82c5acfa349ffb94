/** Makes a saved call with an `expect` from an operation, and judges an operation by one. */
import { secretsOf } from '../../capture/masking/learned-secrets';
import { messageIn, paramsOfMessage } from '../../formats/project/message';
import { Json } from '../../json/json';
import { textAt, withMembers } from '../../json/text';
import type { Operation } from '../../model/operations/operation';
import { isFinal, isWaiting } from '../../model/operations/states';
import type { ReplayRequest } from '../../net/client/replay';
import { sliceBreaks, type Pause } from '../../net/ports/time-slices';
import { UsageError } from '../../net/usage-error';
import { connectionOf, type EngineContext } from '../context';
import { expectationOf, unmet, updated, type Sample } from './expectation';
import { purposeIn } from './obstacles';
import { nameOf, obstacleTo, readCourses, resultText } from './recorded';
import type { TestResult } from './types';

export interface SavedTest extends ReplayRequest {
  /** A name to offer. */
  name: string;
  connection: string;
  expect: string;
}

const AS_CAPTURE = 'To test that, export the capture and give it to wirelens test.';

/** An outcome in the shape of an `expect`. */
async function outcomeOf(context: EngineContext, operation: Operation, pause: Pause): Promise<string> {
  const text = await resultText(context, operation, pause);
  const json = text === undefined || Json.tryParse(text) ? text : JSON.stringify(text);
  // A tool's own error comes as a result.
  const isError = operation.origin?.isError && textAt(json, 'content') === undefined;
  return withMembers(JSON.stringify({ state: operation.state }), { [isError ? 'error' : 'result']: json });
}

function sampleOf(context: EngineContext, { trail, connection }: Operation, request: ReplayRequest): Sample {
  const origin = context.recorder.startedAt ?? 0;
  return {
    span: [origin + trail[0]!.at, origin + trail.at(-1)!.at],
    purpose: purposeIn(context, connection, request),
    params: request.params ?? '',
  };
}

function expectFrom(outcome: string, sample: Sample): string {
  const [result, error] = [textAt(outcome, 'result'), textAt(outcome, 'error')];
  return withMembers(outcome, {
    result: result && expectationOf(result, false, sample),
    error: error?.startsWith('{') ? expectationOf(error, true, sample) : undefined,
  });
}

export async function asTest(context: EngineContext, id: string): Promise<SavedTest> {
  const { model, capture, recorder, protocols } = context;
  const operation = model.operations.get(id);
  if (!operation) throw new UsageError(`There is no operation “${id}”.`);
  const { connection, state, contextId } = operation;
  const pause = sliceBreaks(recorder.clock);
  const { first, moves } = (await readCourses(context, pause, operation)).get(operation) ?? {};
  const protocol = connectionOf(context, connection).identity?.protocol;
  if (!first || !protocol) throw new UsageError('The capture does not hold its request.');
  const request = obstacleTo(operation) ?? protocols.modules[protocol].replay.requestOf(first);
  if (typeof request === 'string') throw new UsageError(request);
  if (!isFinal(state) && !isWaiting(state)) throw new UsageError('It has no outcome yet.');
  if (moves!.length > 0 || state === 'canceled')
    throw new UsageError(`A saved call cannot answer, steer or cancel. ${AS_CAPTURE}`);
  const isMessage = request.method === 'message';
  if (isMessage && contextId && messageIn(request.params).contextId)
    throw new UsageError(
      `A saved message starts a new conversation, and this one continued one. ${AS_CAPTURE}`,
    );

  const secrets = await secretsOf(capture, pause);
  const masked = secrets.text(await outcomeOf(context, operation, pause));
  const draft = isMessage && messageIn(request.params);
  return {
    name: nameOf(context, operation, secrets),
    connection,
    method: request.method,
    // It streams by default.
    params: draft
      ? paramsOfMessage({ ...draft, mode: draft.mode === 'stream' ? undefined : draft.mode })
      : request.params,
    expect: expectFrom(masked, sampleOf(context, operation, request)),
  };
}

export async function judgeSaved(
  context: EngineContext,
  operation: Operation,
  request: ReplayRequest,
  expect: string,
  pause: Pause,
): Promise<Pick<TestResult, 'changes' | 'newExpect'>> {
  // An expectation that says nothing of failure is one of success.
  const usual = textAt(expect, 'error') === undefined ? '"completed"' : '"failed"';
  const state = textAt(expect, 'state') ?? usual;
  const expected = withMembers(expect, { state });
  const outcome = await outcomeOf(context, operation, pause);
  const plain = await unmet(expected, outcome, pause);
  if (plain.count === 0) return { changes: plain };

  const masked = (await secretsOf(context.capture, pause)).text(outcome);
  const sample = sampleOf(context, operation, request);
  // With another state, the result is another thing altogether.
  if (state !== textAt(outcome, 'state'))
    return {
      changes: await unmet(`{"state":${state}}`, outcome, pause),
      newExpect: expectFrom(masked, sample),
    };
  const shown = masked === outcome ? plain : await unmet(expected, masked, pause);
  return {
    changes: shown.count > 0 ? shown : { count: plain.count, groups: [] },
    newExpect: updated(expect, masked, sample),
  };
}
