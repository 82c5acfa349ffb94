import type { Operation } from '../model/operation';
import { isFinal } from '../model/states';
import type { Controls, Pilot } from './driver';
import type { Line } from './line';
import type { Transfer } from './transfer';

const EFFECT = 'stops waiting, and closes the request if it has one of its own';

/** A raw send follows no protocol, so all that can be done is to let go of it. */
export function rawPilot(line: Line, operation: Operation, transfer: Transfer): Pilot {
  return {
    controls: (): Controls => ({
      effects: isFinal(operation.state) || !transfer.isOpen ? {} : { cancel: EFFECT },
    }),
    cancel: () => transfer.close('cancelled', line.act(operation, 'cancel', EFFECT)),
  };
}
