const MAX_PENDING = 200;

/**
 * Tells the editor's own text, coming back as a prop, from a new value.
 * An echo can arrive after further keys, and showing it then would erase them.
 */
export class TypingEchoes {
  #pending: string[] = [];

  expect(text: string): void {
    this.#pending = [...this.#pending.slice(1 - MAX_PENDING), text];
  }

  /** Echoes keep their order but may be skipped. A new value makes those still expected meaningless. */
  recognize(value: string): boolean {
    const index = this.#pending.indexOf(value);
    this.#pending = index < 0 ? [] : this.#pending.slice(index + 1);
    return index >= 0;
  }
}
