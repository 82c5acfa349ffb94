import type { Header } from './records';

/** A server chooses the names, so only so many are remembered. */
const MAX_NAMES = 1000;

/** Most headers repeat from call to call, and would be the largest part of what a small call keeps in memory. */
export class SharedHeaders {
  readonly #byName = new Map<string, Header>();
  #latest: Header[] = [];

  /** Returns an equal list, made of earlier lists' headers where it can be. Neither may be changed afterwards. */
  of(headers: Header[]): Header[] {
    const latest = this.#latest;
    const isRepeat =
      headers.length === latest.length && headers.every((header, index) => isSame(header, latest[index]));
    if (!isRepeat) this.#latest = headers.map((header, index) => this.#shared(header, latest[index]));
    return this.#latest;
  }

  #shared(header: Header, inLatest: Header | undefined): Header {
    const known = inLatest?.[0] === header[0] ? inLatest : this.#byName.get(header[0]);
    if (isSame(header, known)) return known!;
    if (this.#byName.size >= MAX_NAMES) this.#byName.clear();
    const fresh: Header = [known?.[0] ?? header[0], header[1]];
    this.#byName.set(fresh[0], fresh);
    return fresh;
  }
}

const isSame = (a: Header, b: Header | undefined): boolean => a[0] === b?.[0] && a[1] === b[1];
