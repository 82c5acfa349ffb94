import { errorText } from '../framing/json-rpc';
import { mayHaveUnreadAnswer, type Message } from '../model/exchanges/exchange';
import { whyUnanswered } from '../model/exchanges/unanswered';
import type { Operation } from '../model/operations/operation';
import type { LiveConnection } from './live-connection';
import type { Transfer } from './transfer';

const MAX_FAILED_POLLS = 3;

/** One failed poll is bad luck. After a few in a row, the task is out of sight. */
export class PollFailures {
  #count = 0;

  /** Returns whether polling should go on. */
  allows(line: LiveConnection, operation: Operation, poll: Transfer, reply: Message | undefined): boolean {
    const envelope = reply?.envelope;
    this.#count = envelope?.type === 'result' ? 0 : this.#count + 1;
    // An answer that was too large would only come again.
    const isHopeless = !reply && poll.exchange !== undefined && mayHaveUnreadAnswer(poll.exchange);
    if (this.#count < MAX_FAILED_POLLS && !isHopeless) return true;
    const reason =
      envelope?.type === 'error'
        ? errorText(envelope.error)
        : poll.exchange
          ? whyUnanswered(poll.exchange).reason
          : 'It could not be sent.';
    line.note(
      'lost sight of the task',
      isHopeless ? reason : `Asking for it failed ${this.#count} times: ${reason}`,
      { operation: operation.id },
      'operation-lost',
    );
    this.#count = 0;
    return false;
  }
}
