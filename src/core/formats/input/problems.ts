const NAMED_PLACES = 5;

/** What went wrong where in a file. However much did, it makes one sentence for each kind of trouble. */
export class Problems {
  readonly #kinds = new Map<string, { count: number; places: number[] }>();
  readonly #nouns: [one: string, many: string];

  constructor(one = 'line', many = 'lines') {
    this.#nouns = [one, many];
  }

  /** `kind` must not quote the file, or there would be no end of kinds. */
  add(kind: string, place: number): void {
    const tally = this.#kinds.get(kind) ?? { count: 0, places: [] };
    this.#kinds.set(kind, tally);
    if (++tally.count <= NAMED_PLACES) tally.places.push(place);
  }

  get remarks(): string[] {
    return Array.from(this.#kinds, ([kind, { count, places }]) => {
      const more =
        count > places.length ? ` and ${(count - places.length).toLocaleString('en-US')} more` : '';
      return `${kind}: ${this.#nouns[count === 1 ? 0 : 1]} ${places.join(', ')}${more}.`;
    });
  }
}
