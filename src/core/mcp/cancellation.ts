/** Nothing acknowledges the cancel of a plain request, so its outcome is read from what the server sends afterwards. */
import { sessionIn } from '../capture/headers';
import { errorText } from '../framing/json-rpc';
import type { Json } from '../json/json';
import type { Call, Message } from '../model/exchanges/exchange';
import { settle, type Action } from '../model/operations/action';
import type { Operation } from '../model/operations/operation';
import { isFinal } from '../model/operations/states';
import { oneLine } from '../model/phrases';
import { metaOf } from './meta';
import { taskHandle } from './results';

/** What a server sends this soon after a cancel was probably under way already. */
const UNDER_WAY_MS = 250;

/** The code that several SDKs have taken over from the Language Server Protocol. */
export const REQUEST_CANCELLED = -32800;

/** In 2026-07-28 over HTTP, closing a request's stream is what cancels it. */
export const isCancelledByClosing = (call: Call): boolean =>
  metaOf(call, 'protocolVersion').exists &&
  !call.exchange.carrier &&
  sessionIn(call.exchange.request.headers) === undefined;

/** In all other cases a server works on until it gets `notifications/cancelled`, even if the stream has broken. */
export const needsCancelNotice = (call: Call | undefined): boolean =>
  call?.answered === false && !isCancelledByClosing(call);

/** Whether an error says that the request was cancelled. Only an SDK's stock message counts, not a tool's own text. */
export const admitsCancel = (error: Json): boolean =>
  error.get('code').number === REQUEST_CANCELLED ||
  /^(request )?(was )?cancell?ed\.?$/i.test(error.get('message').string ?? '');

/** Ends a plain request whose cancel has been delivered. A task reports its own end. */
export function enterCanceled(
  operation: Operation,
  at: number,
  detail = 'Unconfirmed: MCP sends no acknowledgement.',
): void {
  if (operation.taskId !== undefined || isFinal(operation.state)) return;
  if (operation.lastCancel?.outcome === 'requested') operation.lastCancel.detail = detail;
  // Why its state was unknown, such as a disconnect, no longer matters.
  if (operation.state === 'unknown') operation.closingParts = [];
  operation.enter('canceled', at);
}

const unconfirmedCancel = (operation: Operation): Action | undefined =>
  operation.state === 'canceled' && operation.lastCancel?.outcome === 'requested'
    ? operation.lastCancel
    : undefined;

/** Settles an unconfirmed cancel from a later message of its call. */
export function settleCancel(operation: Operation, { envelope, at, row }: Message): void {
  const cancel = unconfirmedCancel(operation);
  // A task whose handle crossed the cancel is cancelled next, and reports on that itself.
  if (!cancel || (envelope.type === 'result' && taskHandle(envelope.result))) return;
  if (envelope.type === 'error') {
    // Any other error may or may not be the cancel's doing.
    const outcome = admitsCancel(envelope.error) ? 'confirmed' : 'requested';
    settle(cancel, outcome, `The server answered: ${oneLine(errorText(envelope.error))}`, row);
  } else if (envelope.type !== 'notification') {
    settle(cancel, 'ignored', 'The server answered the call despite the cancel.', row);
  } else if (at - operation.trail.at(-1)!.at > UNDER_WAY_MS) {
    settle(cancel, 'ignored', 'The server went on sending after the cancel.', row);
  }
}

export function confirmCancel(operation: Operation, row: number): void {
  const cancel = unconfirmedCancel(operation);
  if (cancel) settle(cancel, 'confirmed', 'The server reports the task as canceled.', row);
}
