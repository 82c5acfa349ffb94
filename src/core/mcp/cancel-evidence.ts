/** What a server sends after the cancel of a plain request is the only evidence of what became of it. */
import { errorText } from '../framing/json-rpc';
import { settle, type Action } from '../model/action';
import type { Message } from '../model/exchange';
import type { Operation } from '../model/operation';
import { oneLine } from '../model/phrases';
import { taskHandle } from './results';

/** What a server sends this soon after a cancel was probably under way already. */
const UNDER_WAY_MS = 250;

const unconfirmedCancel = (operation: Operation): Action | undefined =>
  operation.state === 'canceled' && operation.lastCancel?.outcome === 'requested'
    ? operation.lastCancel
    : undefined;

export function judgeCancel(operation: Operation, { envelope, at, row }: Message): void {
  const cancel = unconfirmedCancel(operation);
  // A task whose handle crossed the cancel is cancelled next, and reports on that itself.
  if (!cancel || (envelope.type === 'result' && taskHandle(envelope.result))) return;
  if (envelope.type === 'error' && /cancel/i.test(errorText(envelope.error))) {
    settle(cancel, 'confirmed', `The server answered: ${oneLine(errorText(envelope.error))}`, row);
  } else if (envelope.type !== 'notification') {
    settle(cancel, 'ignored', 'The server answered the call all the same.', row);
  } else if (at - cancel.at > UNDER_WAY_MS) {
    settle(cancel, 'ignored', 'The server went on sending after the cancel.', row);
  }
}

export function confirmCancel(operation: Operation, row: number): void {
  const cancel = unconfirmedCancel(operation);
  if (cancel) settle(cancel, 'confirmed', 'The server reports the task as canceled.', row);
}
