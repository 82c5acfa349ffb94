/** What the diff editor takes in without holding up the page. */
export const MAX_CHARACTERS = 60_000;
const MAX_LINES = 2000;

/** How much is shown ahead of the first difference. */
const LEAD_CHARACTERS = 600;
const STRIDE = 1 << 16;

export type Pair<T> = [T, T];

export const both = <T, U>([a, b]: Pair<T>, change: (value: T) => U): Pair<U> => [change(a), change(b)];

interface Bounded {
  texts: Pair<string>;
  /** How many characters, the same in both, were left out before them. */
  start: number;
  isCut: boolean;
}

function firstDifference([a, b]: Pair<string>): number {
  const length = Math.min(a.length, b.length);
  let at = 0;
  while (at + STRIDE <= length && a.slice(at, at + STRIDE) === b.slice(at, at + STRIDE)) at += STRIDE;
  while (at < length && a[at] === b[at]) at++;
  return at;
}

const headOf = (text: string): string => text.slice(0, MAX_CHARACTERS).split('\n', MAX_LINES).join('\n');

/** Two texts whole if they fit, and else from just before their first difference. */
export function bounded(texts: Pair<string>): Bounded {
  if (texts.every((text) => headOf(text).length === text.length)) return { texts, start: 0, isCut: false };
  const lead = texts[0] === texts[1] ? 0 : Math.max(firstDifference(texts) - LEAD_CHARACTERS, 0);
  const start = lead && lead + texts[0].slice(lead, lead + LEAD_CHARACTERS).indexOf('\n') + 1;
  return { texts: both(texts, (text) => headOf(text.slice(start))), start, isCut: true };
}
