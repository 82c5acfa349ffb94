/** The draft WebSocket binding, which is JSON-RPC on one socket: https://github.com/a2aproject/experimental-cpb-websocket */
import type { Answer, Probe, Prober } from '../../audit/prober';
import { headerValue } from '../../capture/headers';
import type { Header, Pins } from '../../capture/records';
import {
  errorText,
  METHOD_NOT_FOUND,
  notificationText,
  requestText,
  type Envelope,
} from '../../framing/json-rpc';
import type { Json } from '../../json/json';
import { withMembers } from '../../json/text';
import type { Message } from '../../model/exchanges/exchange';
import { frameLimitText } from '../../model/limits';
import { oneLine } from '../../model/phrases';
import { asSocket, webUrl } from '../../net/address';
import type { Prepared } from '../../net/client/driver';
import type { LiveConnection } from '../../net/client/live-connection';
import { isChannelOpen, type Outgoing, type Transfer } from '../../net/transport/transfer';
import { AUTHENTICATE, CANCEL_STREAM, STREAM_END } from '../methods';
import type { Binding, BindingClient, Credentials, OutgoingCall, Sender } from './binding';
import { JSON_RPC } from './json-rpc';

const SUBPROTOCOL = 'a2a.v1';
/** Going away, an internal error, and "try again later". A socket that just broke has no code. */
const TEMPORARY_CLOSE_CODES = [undefined, 1001, 1011, 1013];

function handshake(pins: Pins, address: string, headers: Header[] = []): Prepared {
  // A page cannot set headers on the handshake, so the binding takes the version in the query.
  const url = new URL(address);
  url.searchParams.set('A2A-Version', '1.0');
  const subprotocol = pins.subprotocol ?? SUBPROTOCOL;
  return {
    method: 'GET',
    url: url.href,
    headers: subprotocol ? [...headers, ['Sec-WebSocket-Protocol', subprotocol]] : headers,
    channel: 'websocket',
    protocol: 'a2a',
  };
}

const socketMessage = (url: string, body: string): Prepared => ({
  method: 'SEND',
  url,
  headers: [],
  body,
  protocol: 'a2a',
});

/** The request that signs in, or undefined if there are no credentials. */
const signInText = (credentials: Credentials): string | undefined =>
  Object.keys(credentials).length > 0
    ? requestText(0, AUTHENTICATE, JSON.stringify({ credentials }))
    : undefined;

function prepare({ id, method, params, endpoint, extensions }: OutgoingCall): Prepared {
  const serviceParams = extensions ? JSON.stringify({ 'A2A-Extensions': extensions }) : undefined;
  return socketMessage(endpoint.url, withMembers(requestText(id, method, params), { serviceParams }));
}

/** A message on a channel has no headers, so it has its service parameters, such as A2A-Extensions, in its body. */
export function serviceParamsIn({ json }: Envelope): Header[] {
  const params = json.get('serviceParams');
  return params.keys.map((name) => [name, params.get(name).string ?? '']);
}

/**
 * The id of the call whose stream this message ends, if it ends one. It is asked of every binding's messages, since a
 * file of a socket's messages does not say that they came from one.
 */
export function endedStreamId({ envelope, from }: Message): Json | undefined {
  const method = from === 'server' ? STREAM_END : CANCEL_STREAM;
  return envelope.type === 'notification' && envelope.method === method
    ? envelope.params.get('id')
    : undefined;
}

/** Keeps one socket at a time, opened when it is first needed and again after it has closed. */
class SocketClient implements BindingClient {
  readonly #live: LiveConnection;
  readonly #sender: Sender;
  readonly #streams = new Set<Transfer>();
  #socket: Transfer | undefined;
  #signIn: Promise<unknown> | undefined;
  #url: string | undefined;

  constructor(live: LiveConnection, sender: Sender) {
    this.#live = live;
    this.#sender = sender;
  }

  /** After a refusal or a frame that was too large, a new socket would only meet the same. */
  get whyNotReopen(): string | undefined {
    const { close, isPartlyRead } = this.#socket?.exchange ?? {};
    if (isPartlyRead) return frameLimitText();
    const wasRefused = close?.by === 'server' && !TEMPORARY_CLOSE_CODES.includes(close.code);
    return wasRefused ? 'The agent closed the socket for good.' : undefined;
  }

  openChannel(): Transfer {
    const { target, credentials } = this.#sender;
    const { url } = target.endpoint;
    if (this.#socket?.isOpen && this.#url === url) return this.#socket;
    this.#socket?.close('another interface was picked');
    this.#url = url;
    this.#socket = this.#sendOwn({
      ...handshake(this.#live.pins, url, target.headers),
      purpose: 'open a WebSocket',
    });
    const signIn = this.#live.trusts(url) && signInText(credentials);
    this.#signIn = signIn ? this.#authenticate(signIn) : undefined;
    return this.#socket;
  }

  /** A socket signs in only when it opens. */
  credentialsChanged(): void {
    this.#socket?.close('the credentials have changed');
    this.#socket = undefined;
  }

  send(request: Outgoing): Transfer {
    const carrier = this.openChannel();
    const transfer = this.#live.send({ ...request, carrier, after: this.#signIn });
    if (!request.hasManyAnswers) return transfer;
    this.#streams.add(transfer);
    void transfer.ended.then((exchange) => {
      const wasCanceled = this.#streams.delete(transfer) && transfer.wasClosed;
      if (wasCanceled && exchange?.call && isChannelOpen(carrier))
        this.#write(notificationText(CANCEL_STREAM, `{"id":${exchange.call.id.text}}`));
    });
    return transfer;
  }

  receive(message: Message): void {
    const id = message.from === 'server' && endedStreamId(message);
    if (!id) return;
    for (const stream of this.#streams) {
      // In a tap, the client's own sockets use the same ids.
      const { call, carrier } = stream.exchange ?? {};
      if (carrier !== message.exchange || call?.id.text !== id.text) continue;
      this.#streams.delete(stream);
      stream.close('it has ended');
    }
  }

  async #authenticate(request: string): Promise<void> {
    const { notices } = this.#live;
    notices.delete('credentials');
    const reply = await this.#write(request).reply;
    if (reply?.envelope.type !== 'error') return;
    const advice = this.#live.credentials?.isSignedIn
      ? 'Sign in again.'
      : 'Correct them beside the address, and connect again.';
    const text = `The agent refused your credentials: ${oneLine(errorText(reply.envelope.error))}. ${advice}`;
    notices.set('credentials', { text, choices: [] });
    this.#live.note('credentials refused', text);
  }

  #write(body: string): Transfer {
    return this.#sendOwn({ ...socketMessage(this.#url!, body), carrier: this.#socket });
  }

  /** For a request that belongs to no operation. */
  #sendOwn(request: Prepared): Transfer {
    return this.#live.send({ ...request, cause: {}, priority: 'brief' });
  }
}

/** Each probe has a socket of its own, since each may have other credentials. */
function askOnNewSocket(
  prober: Prober,
  probe: Probe,
  request: Prepared,
  credentials: Credentials,
  pins: Pins,
): Promise<Answer> {
  return prober.onSocket(probe, handshake(pins, probe.url), async (carrier) => {
    const body = signInText(credentials);
    const signIn = body && (await prober.ask(probe, { ...request, body, carrier }));
    const isRefused =
      signIn && signIn.outcome !== 'accepted' && signIn.error?.get('code').number !== METHOD_NOT_FOUND;
    return isRefused ? signIn : prober.ask(probe, { ...request, carrier });
  });
}

export const WEBSOCKET: Binding = {
  ...JSON_RPC,
  transport: 'websocket',
  cardNames: ['websocket', 'https://a2a-protocol.org/bindings/experimental-websocket/v1'],
  isMultiplexed: true,
  resolveUrls(address, cardUrl) {
    const url = webUrl(address, cardUrl);
    return url ? [asSocket(url)] : [];
  },
  prepare,
  createClient: (live, sender) => new SocketClient(live, sender),
  audit: { preamble: `A WebSocket with ${AUTHENTICATE}`, ask: askOnNewSocket },
  recognise: (request) => (request.channel === 'websocket' ? JSON_RPC.recognise(request) : undefined),
  isHandshake: ({ headers }) =>
    headerValue(headers, 'sec-websocket-protocol')?.includes(SUBPROTOCOL) === true,
  carries: ({ channel }) => channel === 'websocket',
};
