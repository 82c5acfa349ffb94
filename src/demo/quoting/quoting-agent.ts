import { STATE_HEADERS_KEY, type ExecutionEventBus, type RequestContext } from '@a2a-js/sdk/server';
import { textOf } from '../agent/executor';
import { Publisher } from '../agent/publisher';
import type { Agent } from '../agent/routes';
import type { SteerableExecutor } from '../agent/steerable-handler';
import { DEFAULT_TERMS, revise } from '../agent/terms';
import { Quote, type Upstreams } from './quote';
import { traced } from './tracing';

export const quotingAgent = (upstreams: Upstreams): Agent => ({
  about: {
    name: 'quoting-agent',
    description:
      'Makes a quote by calling quote-tools and pricing-agent itself, and passes on their questions.',
    skills: [
      {
        id: 'quote',
        name: 'Make a quote',
        description: 'Calls the tools and the pricing agent',
        tags: ['purchasing', 'delegation'],
        examples: ['Quote 480 × VLV-220', 'Quote 40 × PMP-310 as fast as possible'],
      },
    ],
  },
  executor: new Quoter(upstreams),
  around: traced,
});

class Quoter implements SteerableExecutor {
  /** Those that have not ended, by their task. */
  readonly #quotes = new Map<string, Quote>();
  readonly #upstreams: Upstreams;

  constructor(upstreams: Upstreams) {
    this.#upstreams = upstreams;
  }

  underWay(taskId: string): Quote | undefined {
    const quote = this.#quotes.get(taskId);
    return quote?.isUnderWay ? quote : undefined;
  }

  async execute(request: RequestContext, bus: ExecutionEventBus): Promise<void> {
    const { taskId, contextId, userMessage, context } = request;
    const { traceparent } = context.state.get(STATE_HEADERS_KEY) as Record<string, string | undefined>;
    const turn = { text: textOf(userMessage), traceparent, publisher: new Publisher(bus, taskId, contextId) };
    let quote = this.#quotes.get(taskId);
    turn.publisher.open(quote ? 'WORKING' : 'SUBMITTED');
    if (quote) quote.answer(turn);
    else {
      const { terms, outcome, note } = revise(DEFAULT_TERMS, turn.text);
      if (outcome === 'refused') return turn.publisher.status('REJECTED', note);
      this.#quotes.set(taskId, (quote = new Quote(terms, turn, this.#upstreams)));
    }
    await quote.finished;
    if (quote.hasEnded) this.#quotes.delete(taskId);
  }

  async cancelTask(taskId: string, bus: ExecutionEventBus): Promise<void> {
    const quote = this.#quotes.get(taskId);
    this.#quotes.delete(taskId);
    if (quote) quote.cancel();
    else bus.finished();
  }
}
