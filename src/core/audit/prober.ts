import { accessStatus, mergeHeaders } from '../capture/headers';
import type { Header } from '../capture/records';
import { errorCodeOf, INTERNAL_ERROR } from '../framing/json-rpc';
import type { Json } from '../json/json';
import { statusLine, type Exchange, type Message } from '../model/exchanges/exchange';
import { grpcFor } from '../model/exchanges/grpc';
import type { Prepared } from '../net/client/driver';
import type { LiveConnection } from '../net/client/live-connection';
import { Cookies } from '../net/credentials/cookies';
import { channelOpened, isChannelOpen, type Transfer } from '../net/transport/transfer';

/** Who asks, where, and why. */
export interface Probe {
  /** Shown on its row in the timeline. */
  purpose: string;
  url: string;
  userHeaders: Header[];
  origin?: string;
  /** Only the requests that open and end one session share cookies. Any other must show what a balancer does without them. */
  cookies?: Cookies;
}

export interface Answer {
  /** `unclear` says nothing of the server's policy: silence, an outage, or a response that the browser hid. */
  outcome: 'accepted' | 'unauthorized' | 'refused' | 'unclear';
  exchange: Exchange;
  result?: Json | undefined;
  error?: Json | undefined;
}

export class AuditStopped extends Error {}

const LIMIT_MS = 8000;

export const isRefusal = ({ outcome }: Answer): boolean =>
  outcome === 'refused' || outcome === 'unauthorized';

/** The server itself was not heard from: nothing answered, or a gateway or a rate limit did. */
export const isOutage = ({ outcome, exchange }: Answer): boolean =>
  outcome === 'unclear' &&
  [undefined, 429, 502, 503, 504].includes((exchange.carrier ?? exchange).response?.status);

export function answerText({ exchange, error }: Answer): string {
  const grpcStatus = grpcFor(exchange.request)?.statusName(exchange);
  if (grpcStatus) return `the status ${grpcStatus}`;
  const code = error?.get('code').number;
  const status = exchange.response?.status ?? 0;
  return code !== undefined && status < 400
    ? `error ${code}`
    : status === 101
      ? 'a closed socket'
      : statusLine(exchange);
}

function outcomeOf({ response, close }: Exchange, reply: Message | undefined): Answer['outcome'] {
  const status = accessStatus({ response, close });
  if (status === 401 || status === 403) return 'unauthorized';
  if (status === 429 || status >= 500) return 'unclear';
  if (reply && errorCodeOf(reply.envelope) === INTERNAL_ERROR) return 'unclear';
  if (reply) return reply.envelope.type === 'result' ? 'accepted' : 'refused';
  return status >= 400 || (status === 101 && close?.by === 'server') ? 'refused' : 'unclear';
}

/** Sends an audit's requests on a separate connection, so that they disturb none of the user's work. */
export class Prober {
  #lastId = 0;
  lastAnswer: Answer | undefined;

  constructor(
    readonly live: LiveConnection,
    readonly isStopped: () => boolean,
  ) {}

  nextId(): number {
    return ++this.#lastId;
  }

  send({ purpose, userHeaders, origin, cookies = new Cookies() }: Probe, request: Prepared): Transfer {
    if (this.isStopped() && request.method !== 'DELETE') throw new AuditStopped();
    const headers =
      origin && request.method !== 'SEND'
        ? mergeHeaders(request.headers, [['Origin', origin]])
        : request.headers;
    return this.live.send({
      ...request,
      headers,
      userHeaders,
      cookies,
      probe: purpose,
      cause: {},
      priority: 'brief',
    });
  }

  /** Waits for the reply, or for `outcome` where that is given. */
  async answerTo(transfer: Transfer, outcome: Promise<unknown> = transfer.reply): Promise<Answer> {
    const clearTimer = this.live.clock.after(LIMIT_MS, () => transfer.close('no answer in time'));
    await outcome;
    clearTimer();
    const reply = await Promise.race([transfer.reply, Promise.resolve(undefined)]);
    const { exchange } = transfer;
    if (!exchange) throw new AuditStopped();
    const envelope = reply?.envelope;
    return (this.lastAnswer = {
      outcome: outcomeOf(!reply && exchange.carrier?.request.channel ? exchange.carrier : exchange, reply),
      exchange,
      result: envelope?.type === 'result' ? envelope.result : undefined,
      error: envelope?.type === 'error' ? envelope.error : undefined,
    });
  }

  /** Tries twice, since a server may drop a kept connection after refusing the probe before. */
  async ask(probe: Probe, request: Prepared): Promise<Answer> {
    const answer = await this.#askOnce(probe, request);
    const { response, close } = answer.exchange;
    return !response && close?.by === 'network' ? this.#askOnce(probe, request) : answer;
  }

  async #askOnce(probe: Probe, request: Prepared): Promise<Answer> {
    const transfer = this.send(probe, request);
    const answer = await this.answerTo(transfer);
    // A stream should end by itself after its answer, and a row that says "closed by us" would hide whether it does.
    this.live.clock.after(LIMIT_MS, () => transfer.close('the probe has its answer'));
    return answer;
  }

  /** Opens a socket until `talk` has finished. A refused handshake is itself the answer. */
  async onSocket(
    probe: Probe,
    opening: Prepared,
    talk: (carrier: Transfer) => Promise<Answer>,
  ): Promise<Answer> {
    const carrier = this.send(probe, { ...opening, channel: 'websocket' });
    try {
      const opened = await this.answerTo(carrier, channelOpened(carrier));
      return isChannelOpen(carrier) ? await talk(carrier) : opened;
    } finally {
      carrier.close('the probe is over');
    }
  }
}
