import type { Message } from '@a2a-js/sdk';
import type { AgentExecutor, ExecutionEventBus, RequestContext } from '@a2a-js/sdk/server';
import type { Clock } from '../clock';
import { Publisher } from './publisher';
import { Round } from './round';
import { confirmation } from './script';
import { DEFAULT_TERMS, readDecision, revise } from './terms';

export const ORDER_PLACED = 'Order placed.';

export function textOf({ parts }: Message): string {
  const texts = parts.map(({ content }) => (content?.$case === 'text' ? content.value : ''));
  return texts.join(' ').trim();
}

/** Runs a task as rounds of negotiation, until an offer is accepted or declined. */
export class Negotiator implements AgentExecutor {
  /** The latest round of each task that has not ended. */
  readonly #rounds = new Map<string, Round>();
  readonly #clock: Clock;

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  underWay(taskId: string): Round | undefined {
    const round = this.#rounds.get(taskId);
    return round?.isUnderWay ? round : undefined;
  }

  async execute({ taskId, contextId, userMessage }: RequestContext, bus: ExecutionEventBus): Promise<void> {
    const text = textOf(userMessage);
    const publisher = new Publisher(bus, taskId, contextId);
    const previous = this.#rounds.get(taskId);
    publisher.open(previous ? 'WORKING' : 'SUBMITTED');

    const decision = readDecision(text);
    if (previous && decision) {
      this.#rounds.delete(taskId);
      if (decision === 'decline')
        return publisher.status('COMPLETED', 'Offer declined. Nothing was ordered.');
      publisher.artifact('order', 'order confirmation').end(confirmation(previous.terms));
      return publisher.status('COMPLETED', ORDER_PLACED);
    }

    const { terms, outcome, note } = revise(previous?.terms ?? DEFAULT_TERMS, text);
    const round = new Round({
      number: (previous?.number ?? 0) + 1,
      terms,
      // Defaults fill in what a first message leaves out, so only a refusal calls for a remark.
      preface: previous || outcome === 'refused' ? note : undefined,
      publisher,
      clock: this.#clock,
    });
    this.#rounds.set(taskId, round);
    await round.finished;
  }

  async cancelTask(taskId: string, bus: ExecutionEventBus): Promise<void> {
    const round = this.#rounds.get(taskId);
    this.#rounds.delete(taskId);
    if (round) round.cancel();
    else bus.finished();
  }
}
