/** Operations, as an app sees them. */
import { INTERNAL_ERROR } from '../../framing/json-rpc';
import type { Outcome } from '../../mcp/apps/host';
import type { Operation } from '../../model/operations/operation';
import { isFinal } from '../../model/operations/states';
import { sliceBreaks } from '../../net/ports/time-slices';
import { UsageError } from '../../net/usage-error';
import {
  connectionOf,
  controllerOf,
  type EngineContext,
  guardInput,
  isRunning,
  readyToSend,
} from '../context';
import { ResultReader } from '../results/read';

/** Waits for an operation's end, however many questions and polls that takes. */
export async function outcomeOf(context: EngineContext, operation: Operation): Promise<Outcome> {
  for (let version = 0; isRunning(context, operation) && operation.state !== 'unknown';)
    version = await context.changes.after(version);
  const { origin, state, outputText } = operation;
  if (!origin || 'exchange' in origin || !isFinal(state) || state === 'canceled')
    return [
      'error',
      JSON.stringify({ code: INTERNAL_ERROR, message: outputText || `The call is ${state}.` }),
    ];
  const { text } = await new ResultReader(context).read(origin, sliceBreaks(context.recorder.clock));
  return ['path' in origin && origin.path.at(-1) === 'error' ? 'error' : 'result', text];
}

export async function startOperation(
  context: EngineContext,
  connection: string,
  [method, params]: [string, string],
  withdrawn?: AbortSignal,
): Promise<Operation> {
  // A click of the user's may start a lost server again, but an app that polls must not.
  if (withdrawn && connectionOf(context, connection).phase === 'lost')
    throw new UsageError('The server is not connected.');
  const { live, driver } = await readyToSend(context, connection);
  withdrawn?.throwIfAborted();
  guardInput(context, live, params);
  const operation = driver.request(method, params);
  context.startedByApps.add(operation);
  withdrawn?.addEventListener('abort', () => {
    const controller = controllerOf(context, operation);
    if (controller?.controls().effects.cancel !== undefined) controller.cancel();
  });
  return operation;
}
