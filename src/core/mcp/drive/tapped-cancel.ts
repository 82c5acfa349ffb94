import type { Call } from '../../model/exchanges/exchange';
import { didNotArrive } from '../../model/operations/action';
import type { Operation } from '../../model/operations/operation';
import { isFinal } from '../../model/operations/states';
import type { OperationController } from '../../net/client/driver';
import type { LiveConnection } from '../../net/client/live-connection';
import type { CancelInTap } from '../../net/client/protocol-module';
import { isCancelledByClosing } from '../cancellation';

/** What a cancel would do now, if there is anything to cancel. */
function effectOf({ state, taskId, lastCancel, interference }: Operation, call: Call): string | undefined {
  if (isFinal(state) || (lastCancel && !didNotArrive(lastCancel))) return undefined;
  if (taskId !== undefined) return 'sends tasks/cancel in the client’s name';
  if (call.answered) return undefined;
  if (interference)
    return 'gives the client an error, and tells the server only if it is at work on the call';
  const notice = isCancelledByClosing(call) ? 'closes the stream' : 'sends notifications/cancelled';
  return `${notice}, and gives the client an error`;
}

/** Cancels another client's call. Only its tap can, since the client has to be told too. */
export function tappedCancel(
  live: LiveConnection,
  operation: Operation,
  call: Call,
  cancelInTap: CancelInTap,
): OperationController {
  return {
    controls() {
      const cancel = effectOf(operation, call);
      return { effects: cancel ? { cancel } : {} };
    },
    cancel() {
      const cause = live.recordAction(operation, 'cancel', effectOf(operation, call)!);
      cancelInTap(call).catch(({ message }: Error) => live.note('not cancelled', message, cause, 'not-sent'));
    },
  };
}
