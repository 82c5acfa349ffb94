/** The draft WebSocket binding: https://github.com/a2aproject/experimental-cpb-websocket */
import type { Header } from '../../capture/records';
import { errorText, notificationText, requestText } from '../../framing/json-rpc';
import type { Message } from '../../model/exchanges/exchange';
import { frameLimitText } from '../../model/limits';
import { oneLine } from '../../model/phrases';
import type { LiveConnection } from '../../net/client/live-connection';
import { isChannelOpen, type Outgoing, type Transfer } from '../../net/transport/transfer';
import { AUTHENTICATE, CANCEL_STREAM, STREAM_END, SUBPROTOCOL } from '../methods';

/** Going away, an internal error, and "try again later". A socket that just broke has no code. */
const PASSING_CLOSE_CODES = [undefined, 1001, 1011, 1013];

export interface SocketPlace {
  url: string;
  /** Besides the user's. */
  headers: Header[];
  /** By the names of the card's schemes. */
  credentials: Record<string, string>;
}

/** One socket at a time, opened when it is first needed and again after it has closed. */
export class AgentSocket {
  readonly #live: LiveConnection;
  readonly #streams = new Set<Transfer>();
  #carrier: Transfer | undefined;
  #signIn: Promise<unknown> | undefined;
  #url: string | undefined;

  constructor(live: LiveConnection) {
    this.#live = live;
  }

  /** After a refusal or a frame that was too large, opening it again unasked would only bring the same. */
  get whyNotReopen(): string | undefined {
    const { close, isPartlyRead } = this.#carrier?.exchange ?? {};
    if (isPartlyRead) return frameLimitText();
    const wasRefused = close?.by === 'server' && !PASSING_CLOSE_CODES.includes(close.code);
    return wasRefused ? 'The agent closed the socket for good.' : undefined;
  }

  open({ url: address, headers, credentials }: SocketPlace): Transfer {
    if (this.#carrier?.isOpen && this.#url === address) return this.#carrier;
    const live = this.#live;
    this.#carrier?.close('another interface was picked');
    this.#url = address;
    // A page cannot set headers on the handshake, so the binding takes the version in the query.
    const url = new URL(address);
    url.searchParams.set('A2A-Version', '1.0');
    const offer = live.pins.subprotocol ?? SUBPROTOCOL;
    const carrier = live.send({
      ...this.#housekeeping('GET', url.href),
      headers: offer ? [...headers, ['Sec-WebSocket-Protocol', offer]] : headers,
      channel: 'websocket',
      purpose: 'open a WebSocket',
    });
    this.#carrier = carrier;

    const signsIn = live.trusts(address) && Object.keys(credentials).length > 0;
    this.#signIn = signsIn ? this.#authenticate(credentials) : undefined;
    return carrier;
  }

  /** A socket signs in when it opens. */
  startOver(): void {
    this.#carrier?.close('the credentials have changed');
    this.#carrier = undefined;
  }

  send(request: Outgoing, place: SocketPlace): Transfer {
    const carrier = this.open(place);
    const transfer = this.#live.send({ ...request, carrier, after: this.#signIn });
    if (!request.hasManyAnswers) return transfer;
    this.#streams.add(transfer);
    void transfer.ended.then((exchange) => {
      const wasGivenUp = this.#streams.delete(transfer) && transfer.wasClosed;
      if (wasGivenUp && exchange?.call && isChannelOpen(carrier))
        this.#write(notificationText(CANCEL_STREAM, `{"id":${exchange.call.id.text}}`));
    });
    return transfer;
  }

  receive({ envelope }: Message): void {
    if (envelope.type !== 'notification' || envelope.method !== STREAM_END) return;
    for (const stream of this.#streams) {
      if (stream.exchange?.call?.id.text !== envelope.params.get('id').text) continue;
      this.#streams.delete(stream);
      stream.close('it has ended');
    }
  }

  async #authenticate(credentials: Record<string, string>): Promise<void> {
    const { notices } = this.#live;
    notices.delete('credentials');
    const reply = await this.#write(requestText(0, AUTHENTICATE, JSON.stringify({ credentials }))).reply;
    if (reply?.envelope.type !== 'error') return;
    const advice = this.#live.credentials?.isSignedIn
      ? 'Sign in again.'
      : 'Correct them beside the address, and connect again.';
    const text = `The agent refused your credentials: ${oneLine(errorText(reply.envelope.error))}. ${advice}`;
    notices.set('credentials', { text, choices: [] });
    this.#live.note('credentials refused', text);
  }

  #write(body: string): Transfer {
    return this.#live.send({ ...this.#housekeeping('SEND', this.#url!), body, carrier: this.#carrier });
  }

  #housekeeping(method: string, url: string): Outgoing {
    return { method, url, headers: [], protocol: 'a2a', cause: {}, priority: 'brief' };
  }
}
