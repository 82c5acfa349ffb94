import { toBytes } from '../../framing/bytes';
import type { Exchange, Message } from '../../model/exchanges/exchange';
import { whyUnanswered } from '../../model/exchanges/unanswered';
import type { Sender } from './sender';
import { channelOpened, isChannelOpen, Transfer, type Outgoing } from './transfer';

/** One message on a WebSocket or on a process's stdin. Closing this transfer sends nothing. */
export class ChannelTransfer extends Transfer {
  readonly #live: Sender;
  readonly #outgoing: Outgoing;
  readonly #channel: Transfer;
  #exchange: Exchange | undefined;

  constructor(live: Sender, outgoing: Outgoing, channel: Transfer) {
    super();
    this.#live = live;
    this.#outgoing = outgoing;
    this.#channel = channel;
    if (isChannelOpen(channel) && !outgoing.after) this.#send();
    else {
      const opened = channelOpened(channel);
      void Promise.all([opened, outgoing.after]).then(() => this.isOpen && this.#send());
    }
  }

  get exchange(): Exchange | undefined {
    return this.#exchange;
  }

  override answer(message: Message): void {
    super.answer(message);
    if (!this.#outgoing.hasManyAnswers || message.envelope.type === 'error') this.finish();
  }

  #send(): void {
    const channel = this.#channel;
    const { body, cause } = this.#outgoing;
    if (!isChannelOpen(channel)) {
      const { exchange } = channel;
      const why = exchange?.response
        ? 'The connection has closed.'
        : exchange && whyUnanswered(exchange).reason;
      this.#live.note('not sent', why ?? 'The connection never opened.', cause, 'not-sent');
      return this.finish();
    }
    const message = { ...this.#outgoing, method: 'SEND', headers: [] };
    if (!this.#live.maySend(message)) return this.close('not sent');
    this.#exchange = this.#live.recordRequest(message);
    channel.write(toBytes(body));
    if (this.#exchange.call) void channel.ended.then(() => this.finish());
    else this.finish();
  }
}
