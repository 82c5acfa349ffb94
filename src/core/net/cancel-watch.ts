import type { Cause } from '../capture/records';
import type { Operation } from '../model/operations/operation';
import { isFinal } from '../model/operations/states';
import { duration } from '../model/phrases';
import type { LiveConnection } from './live-connection';

export const CANCEL_PATIENCE_MS = 5000;

/** A server may never answer a task's cancel. Says so after a while; a late confirmation still counts. */
export function watchCancel(line: LiveConnection, operation: Operation, cause: Cause): void {
  const cancel = operation.lastCancel;
  line.clock.after(CANCEL_PATIENCE_MS, () => {
    if (cancel?.outcome !== 'requested' || isFinal(operation.state)) return;
    const text = `Still ${operation.state} ${duration(CANCEL_PATIENCE_MS)} after the cancel.`;
    line.note('cancel ignored so far', text, cause, 'action-ignored');
  });
}
