import { countBefore } from '../../capture/count-before';

/** In the capture's milliseconds. */
export interface TimeRange {
  from: number;
  to: number;
}

/** The least of 1, 2, 5, 10, 20… that cuts a span into at most so many parts. */
export function roundStep(span: number, parts: number): number {
  const magnitude = 10 ** Math.floor(Math.log10(span / parts));
  return [1, 2, 5].map((factor) => factor * magnitude).find((size) => span / size <= parts) ?? 10 * magnitude;
}

/** A range that holds another with room to spare. It grows in steps, so that running work moves along it. */
export function fitted({ from, to }: TimeRange, minSpan: number): TimeRange {
  const span = Math.max((to - from) * 1.15, minSpan);
  const step = roundStep(span, 12);
  return { from: Math.floor(from / step) * step, to: Math.ceil((from + span) / step) * step };
}

/** The last item in each column of a range that has any. Its cost follows the columns, not the items. */
export function lastPerColumn<T>(
  items: readonly T[],
  timeOf: (item: T) => number,
  { from, to }: TimeRange,
  columns: number,
): T[] {
  const width = (to - from) / columns;
  const end = countBefore(items, (item) => timeOf(item) > to);
  const kept: T[] = [];
  for (let next = countBefore(items, (item) => timeOf(item) >= from); next < end;) {
    const edge = from + (Math.floor((timeOf(items[next]!) - from) / width) + 1) * width;
    const beyond = countBefore(items, (item) => timeOf(item) >= edge);
    next = Math.min(Math.max(beyond, next + 1), end);
    kept.push(items[next - 1]!);
  }
  return kept;
}
