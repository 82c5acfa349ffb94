import type { Exchange, Message } from '../model/exchange';
import type { Clock } from './ports';
import type { Transfer } from './transfer';

export const PROBE_LIMIT_MS = 20_000;

export interface Probe {
  step: string;
  exchange: Exchange;
  reply: Message | undefined;
  timedOut: boolean;
}

/** Thrown when further probes are pointless: the server is silent, or the user gave up. */
export class ProbingStopped extends Error {}

/** The requests made to find out what is at an address, kept as evidence for a diagnosis. */
export class Probes {
  readonly made: Probe[] = [];
  readonly #clock: Clock;

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  async run(step: string, transfer: Transfer): Promise<Probe> {
    let timedOut = false;
    const callOff = this.#clock.after(PROBE_LIMIT_MS, () => {
      timedOut = true;
      transfer.close('no answer in time');
    });
    const reply = await transfer.reply;
    callOff();
    const { exchange } = transfer;
    if (!exchange) throw new ProbingStopped();
    const probe = { step, exchange, reply, timedOut };
    this.made.push(probe);
    if (!reply && exchange.close?.by === 'client') throw new ProbingStopped();
    return probe;
  }
}
