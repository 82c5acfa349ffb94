/** Windows programs write UTF-16. Without the zero byte beside each ASCII character, it is searched like any text. */
/* oxlint-disable no-control-regex -- the zeros */
import type { Found } from './rules/found';
import { fitted } from './stand-ins';

const WORD = /(?:[ -~]\0){4}/;
const RUN = /(?:[^\0]\0){2,}/g;

export const hasUtf16 = (text: string): boolean => text.includes('\0') && WORD.test(text);

export const narrowed = (text: string): string => text.replace(RUN, (run) => run.replaceAll('\0', ''));

/** Turns the spans of a narrowed text, which are in order, into those of the text itself. The zeros stay. */
export function widened<Span extends Found & { standIn: string }>(
  spans: Span[],
  narrow: string,
  text: string,
): Span[] {
  let [narrowIndex, index] = [0, 0];
  function placeOf(wanted: number): number {
    for (; narrowIndex < wanted || text[index] !== narrow[narrowIndex]; index++)
      if (text[index] === narrow[narrowIndex]) narrowIndex++;
    return index;
  }
  return spans.map((span) => {
    const masked = fitted(span.standIn, span.value.length);
    const places = Array.from({ length: span.value.length }, (_, at) => placeOf(span.start + at));
    const [start, end] = [places[0]!, places.at(-1)! + 1];
    const standIn = places.map((place, at) => masked[at]!.padEnd((places[at + 1] ?? end) - place, '\0'));
    const { value, spelled = value } = span;
    return { ...span, start, value: text.slice(start, end), standIn: standIn.join(''), spelled };
  });
}
