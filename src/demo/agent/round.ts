import type { Clock } from '../clock';
import type { ArtifactWriter, Publisher } from './publisher';
import { aside, bargain, conclusion, question, survey, type Paragraph } from './script';
import { describeTerms, revise, type Terms } from './terms';

export const CHUNK_MS = 180;
const THREE_WORDS = /\s*(?:\S+\s*){1,3}/g;

interface RoundSetup {
  /** Counts from 1 within its task. */
  number: number;
  terms: Terms;
  /** Said before anything else. */
  preface: string | undefined;
  publisher: Publisher;
  clock: Clock;
}

/** One round of negotiation, streamed as one artifact. It starts at once and ends by asking about its offer. */
export class Round {
  readonly number: number;
  readonly finished: Promise<void>;
  readonly #publisher: Publisher;
  readonly #clock: Clock;
  readonly #log: ArtifactWriter;
  readonly #steers: string[] = [];
  readonly #cancel = new AbortController();
  #paragraphs: Paragraph[];
  terms: Terms;
  isUnderWay = true;

  constructor({ number, terms, preface, publisher, clock }: RoundSetup) {
    this.number = number;
    this.#publisher = publisher;
    this.#clock = clock;
    this.#log = publisher.artifact(`offers-${number}`, 'offers');
    this.terms = terms;
    this.#paragraphs = [...survey(terms), ...bargain(terms)];
    publisher.status('WORKING', `Negotiating ${describeTerms(terms)}.`);
    if (preface) this.#log.write(aside(preface));
    this.finished = this.#negotiate();
  }

  /** Takes effect when the current paragraph ends. */
  steer(text: string): void {
    this.#steers.push(text);
  }

  /** Cancels the task, whether the round is under way or waiting for its answer. */
  cancel(): void {
    this.#cancel.abort();
    this.#publisher.status('CANCELED', 'Canceled. Nothing was ordered.');
  }

  async #negotiate(): Promise<void> {
    try {
      for (let paragraph = this.#paragraphs.shift(); paragraph; paragraph = this.#paragraphs.shift()) {
        await this.#say(paragraph);
        for (const text of this.#steers.splice(0)) this.#applySteer(text);
      }
      this.#log.end(conclusion(this.terms));
      this.#publisher.status('INPUT_REQUIRED', question(this.terms));
    } catch (error) {
      if (!this.#cancel.signal.aborted) throw error;
    } finally {
      this.isUnderWay = false;
    }
  }

  async #say({ markdown, pauseMs }: Paragraph): Promise<void> {
    for (const [chunk] of markdown.matchAll(THREE_WORDS)) {
      this.#log.write(chunk);
      await this.#clock.wait(CHUNK_MS, this.#cancel.signal);
    }
    if (pauseMs) await this.#clock.wait(pauseMs, this.#cancel.signal);
  }

  #applySteer(text: string): void {
    const { terms, outcome, note } = revise(this.terms, text);
    this.#publisher.status('WORKING', note);
    this.#log.write(aside(note));
    if (outcome !== 'changed') return;
    const offersStand = terms.product === this.terms.product && terms.qty === this.terms.qty;
    this.#paragraphs = offersStand ? bargain(terms) : [...survey(terms), ...bargain(terms)];
    this.terms = terms;
  }
}
