const NAMED_PLACES = 5;

/** Collects what is wrong in a file, and sums it up in one sentence for each kind of problem. */
export class Problems {
  readonly #kinds = new Map<string, { count: number; places: number[] }>();
  readonly #nouns: [one: string, many: string];

  constructor(one = 'line', many = 'lines') {
    this.#nouns = [one, many];
  }

  /** `kind` must not quote the file, or every line could be a kind of its own. */
  add(kind: string, place: number): void {
    const tally = this.#kinds.get(kind) ?? { count: 0, places: [] };
    this.#kinds.set(kind, tally);
    if (++tally.count <= NAMED_PLACES) tally.places.push(place);
  }

  has(kind: string): boolean {
    return this.#kinds.has(kind);
  }

  get remarks(): string[] {
    return Array.from(this.#kinds, ([kind, { count, places }]) => {
      const more =
        count > places.length ? ` and ${(count - places.length).toLocaleString('en-US')} more` : '';
      return `${kind}: ${this.#nouns[count === 1 ? 0 : 1]} ${places.join(', ')}${more}.`;
    });
  }
}
