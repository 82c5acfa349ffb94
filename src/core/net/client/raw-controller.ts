import type { Operation } from '../../model/operations/operation';
import { LET_GO } from '../../model/operations/raw-outcome';
import { isActive, isFinal, isUnfinished } from '../../model/operations/states';
import type { Outgoing } from '../transport/transfer';
import type { Controls, OperationController } from './driver';
import type { LiveConnection } from './live-connection';

const EFFECT = 'stops waiting, and closes the request if it has one of its own';
const APART =
  'It was sent with an address, a session or credentials of its own, so the work is not followed from here.';

/** Sends raw bytes that no driver can follow up, so that all that can be done is to let go of them. */
export function rawPilot(live: LiveConnection, operation: Operation, request: Outgoing): OperationController {
  const transfer = live.send(request);
  void transfer.ended.then(() => {
    const { state } = operation;
    if (!isUnfinished(state)) return;
    const text = transfer.wasClosed ? LET_GO : APART;
    live.note('not followed', text, request.cause, isActive(state) ? 'operation-lost' : undefined);
  });
  return {
    controls: (): Controls => ({
      effects: isFinal(operation.state) || !transfer.isOpen ? {} : { cancel: EFFECT },
    }),
    cancel: () => transfer.close('cancelled', live.act(operation, 'cancel', EFFECT)),
  };
}
