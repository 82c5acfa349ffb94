const MAX_PENDING = 200;

/**
 * Tells a new `value` prop from an echo, which is the editor's own text coming back through `onChange`. An echo can
 * arrive after further typing, and showing it then would erase that.
 */
export class TypingEchoes {
  #pending: string[] = [];

  expect(text: string): void {
    this.#pending = [...this.#pending.slice(1 - MAX_PENDING), text];
  }

  /**
   * Returns whether the value is an echo. Echoes come in order, but some may be skipped. A new value cancels those
   * still expected.
   */
  recognize(value: string): boolean {
    const index = this.#pending.indexOf(value);
    this.#pending = index < 0 ? [] : this.#pending.slice(index + 1);
    return index >= 0;
  }
}
