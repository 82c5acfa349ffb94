import type { Exchange, Message } from '../../model/exchanges/exchange';
import { asHttp, channelOf } from '../address';
import type { Sender } from './sender';
import type { Outgoing, Transfer } from './transfer';

const PROBE_LIMIT_MS = 20_000;
/** A command such as npx may download its server first. */
const PROCESS_LIMIT_MS = 120_000;

export interface Probe {
  step: string;
  exchange: Exchange;
  reply: Message | undefined;
  /** How long it was given, if that was not enough. */
  timedOutAfter?: number;
  isUnterminated?: boolean;
}

/** Thrown when further probes are pointless: the server is silent, or the user gave up. */
export class ProbingStopped extends Error {}

/** Requests of our own, which unlike a user's call have a time limit. They are kept as evidence for a diagnosis. */
export class Probes {
  readonly made: Probe[] = [];
  readonly #live: Sender;

  constructor(live: Sender) {
    this.#live = live;
  }

  /** Waits for the transfer's reply, or for `outcome` where that is given. */
  async attempt(step: string, transfer: Transfer, outcome?: Promise<unknown>): Promise<Probe | undefined> {
    const limit = channelOf(this.#live.address) === 'stdio' ? PROCESS_LIMIT_MS : PROBE_LIMIT_MS;
    let timedOutAfter: number | undefined;
    const callOff = this.#live.clock.after(limit, () => {
      timedOutAfter = limit;
      transfer.close('no answer in time');
    });
    const unterminated = transfer
      .when(() => transfer.isUnterminated)
      .then(() => (transfer.isOpen ? undefined : transfer.reply));
    const reply = await Promise.race([outcome?.then(() => undefined) ?? transfer.reply, unterminated]);
    callOff();
    const { exchange } = transfer;
    if (!exchange) return undefined;
    this.made.push({ step, exchange, reply, timedOutAfter, isUnterminated: transfer.isUnterminated });
    return this.made.at(-1);
  }

  /** Throws where there is no point in going on. */
  async run(step: string, transfer: Transfer, outcome?: Promise<unknown>): Promise<Probe> {
    const probe = await this.attempt(step, transfer, outcome);
    if (!probe || (!probe.reply && (transfer.wasClosed || probe.isUnterminated))) throw new ProbingStopped();
    return probe;
  }

  async ask(request: Outgoing): Promise<Exchange | undefined> {
    return (await this.attempt(request.purpose ?? request.method, this.#live.send(request)))?.exchange;
  }
}

/** Sends an opaque request, which CORS cannot block, so it fails only if nothing answers at all. */
export async function isListening(address: string, probes: Probes): Promise<boolean> {
  const exchange = await probes.ask({
    method: 'HEAD',
    url: asHttp(new URL(address)).href,
    headers: [],
    opaque: true,
    priority: 'brief',
    cause: {},
    purpose: 'is anything listening?',
  });
  return exchange?.close?.by !== 'network';
}
