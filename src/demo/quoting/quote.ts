import { ORDER_PLACED } from '../agent/executor';
import type { Publisher } from '../agent/publisher';
import type { Steerable } from '../agent/steerable-handler';
import { describeTerms, readDecision, revise, type Terms } from '../agent/terms';
import type { Negotiation, Tools, Upstream } from './clients';
import { spanUnder } from './tracing';

export interface Upstreams {
  tools: Upstream;
  pricing: Upstream;
}

/** A message from the user. It lasts until the task asks for another, or ends. */
export interface Turn {
  text: string;
  traceparent: string | undefined;
  publisher: Publisher;
}

/** One task of the quoting agent's. It calls the tools and the pricing agent, and passes their questions to the user. */
export class Quote implements Steerable {
  /** Resolves when the current turn is over. */
  finished!: Promise<void>;
  hasEnded = false;
  readonly #stop = new AbortController();
  #terms: Terms;
  #turn!: Turn;
  #endTurn!: () => void;
  #takeAnswer: ((text: string) => void) | undefined;
  #negotiation: Negotiation | undefined;

  constructor(terms: Terms, turn: Turn, upstreams: Upstreams) {
    this.#terms = terms;
    this.#begin(turn);
    void this.#run(upstreams);
  }

  get isUnderWay(): boolean {
    return !this.hasEnded && !this.#takeAnswer;
  }

  answer(turn: Turn): void {
    this.#begin(turn);
    this.#takeAnswer?.(turn.text);
    this.#takeAnswer = undefined;
  }

  steer(text: string): void {
    if (!this.#negotiation?.isWorking)
      return this.#report('I am not negotiating just now, so nothing changes.');
    this.#negotiation.steer(text).then(
      () => this.#passedOn(text),
      () => this.#report('The pricing agent did not take that, so nothing changes.'),
    );
  }

  cancel(): void {
    this.#end('CANCELED', 'Canceled, and so are the calls that were under way.');
  }

  async #run(upstreams: Upstreams): Promise<void> {
    let tools: Tools | undefined;
    try {
      this.#report(`Quoting ${describeTerms(this.#terms)}.`);
      // The clients are as large as the servers, and only a quote needs them.
      const { Negotiation, Tools } = await import('./clients');
      const work = { signal: this.#stop.signal, nextSpan: () => spanUnder(this.#turn.traceparent) };
      tools = new Tools(work, (question) => this.#approves(question));
      const negotiation = (this.#negotiation = new Negotiation(work));
      await tools.connect(upstreams.tools);
      await negotiation.connect(upstreams.pricing);
      this.#end('COMPLETED', await this.#quote(tools, negotiation));
    } catch (error) {
      this.#end('FAILED', `I could not finish the quote. ${error instanceof Error ? error.message : ''}`);
    }
    await tools?.close();
  }

  /** Resolves to the task's last word. */
  async #quote(tools: Tools, negotiation: Negotiation): Promise<string> {
    const order = (): Record<string, unknown> => ({ sku: this.#terms.product.sku, qty: this.#terms.qty });
    const listPrice = await tools.call('price_tiers', order());
    let [availability, said] = await Promise.all([
      tools.call('check_suppliers', order(), (step) => this.#report(`${step}.`)),
      negotiation.say(`Negotiate ${describeTerms(this.#terms)}`),
    ]);
    this.#turn.publisher
      .artifact('research', 'research')
      .end(`List price of ${listPrice}\n\n${availability}\n`);

    while (negotiation.isAsking) {
      const [question, answer] = [said, await this.#ask(said)];
      said = await negotiation.check();
      // The answer was to an offer that no longer stands.
      if (said !== question) continue;
      if (!readDecision(answer)) this.#passedOn(answer);
      said = await negotiation.say(answer);
    }
    if (said !== ORDER_PLACED) return said;
    this.#report(`${said} Asking quote-tools to hold the stock.`);
    return `${said} ${await tools.call('hold_stock', order())}`;
  }

  #passedOn(text: string): void {
    this.#terms = revise(this.#terms, text).terms;
    this.#report('I have passed that on to the pricing agent.');
  }

  async #approves(question: string): Promise<boolean> {
    let decision = readDecision(await this.#ask(question));
    while (!decision) decision = readDecision(await this.#ask(`Please answer yes or no. ${question}`));
    return decision === 'accept';
  }

  #ask(question: string): Promise<string> {
    const { signal } = this.#stop;
    signal.throwIfAborted();
    return new Promise((resolve, reject) => {
      this.#takeAnswer = resolve;
      signal.addEventListener('abort', () => reject(signal.reason));
      this.#turn.publisher.status('INPUT_REQUIRED', question);
      this.#endTurn();
    });
  }

  #begin(turn: Turn): void {
    this.#turn = turn;
    this.finished = new Promise((resolve) => (this.#endTurn = resolve));
  }

  #report(text: string): void {
    if (this.isUnderWay) this.#turn.publisher.status('WORKING', text);
  }

  #end(state: 'COMPLETED' | 'FAILED' | 'CANCELED', text: string): void {
    if (this.hasEnded) return;
    this.hasEnded = true;
    this.#stop.abort();
    // If the pricing agent cannot be reached, there is nobody left to tell.
    this.#negotiation?.close().catch(() => {});
    this.#turn.publisher.status(state, text);
    this.#endTurn();
  }
}
