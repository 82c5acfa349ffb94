import type { Envelope } from '../framing/json-rpc';
import type { Key } from './call-index';
import { answerKey, type Branch } from './script';

/** A client may answer parallel questions in any order. This keeps each answer until the recording is ready for it. */
export class Answers {
  #unanswered = 0;
  readonly #kept = new Set<Key>();

  get areAwaited(): boolean {
    return this.#unanswered > 0;
  }

  /** Returns the function that takes the answer to a question. */
  expect(question: number, onAnswer: () => void): (answer: Envelope) => void {
    this.#unanswered++;
    return (answer) => {
      this.#unanswered--;
      this.#kept.add(answerKey(answer, question));
      onAnswer();
    };
  }

  /** Uses up an answer with which the recording goes on from here. */
  follow({ next }: Branch): Branch | undefined {
    for (const key of this.#kept) {
      const branch = next?.find(key);
      if (branch && this.#kept.delete(key)) return branch;
    }
    return undefined;
  }

  /** Once `follow` finds none: an answer that was not recorded, unless one that is still to come may lead to it. */
  missAt({ next }: Branch): Key | undefined {
    const kept = [...this.#kept];
    return this.areAwaited ? undefined : (kept.find((key) => next?.hasTitle(key)) ?? kept[0]);
  }
}
