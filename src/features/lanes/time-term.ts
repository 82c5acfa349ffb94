import type { TimeRange } from '../../core/engine/overviews/time-range';
import { termsOf, type Term } from '../../core/model/filter/terms';

const timeTerms = (filter: string): Term[] =>
  termsOf(filter).filter(({ field, isWanted }) => field === 'time' && isWanted);

/** The range in a filter's `time:` term. */
export function rangeIn(filter: string): TimeRange | undefined {
  const ends = timeTerms(filter)[0]?.value.split('..');
  if (ends?.length !== 2) return undefined;
  const range = { from: Number(ends[0]) * 1000, to: Number(ends[1] || Infinity) * 1000 };
  return range.from <= range.to ? range : undefined;
}

/** The filter with this range in place of its own. The ends are rounded outwards, so that no row in it is lost. */
export function withRange(filter: string, range: TimeRange | undefined): string {
  if (!range && !rangeIn(filter)) return filter;
  const rest = timeTerms(filter)
    .reduceRight((text, { start, end }) => text.slice(0, start) + text.slice(end).trimStart(), filter)
    .trim();
  if (!range) return rest;
  const parts = range.to - range.from < 50 ? 10 : 1;
  const from = Math.floor(range.from * parts) / (1000 * parts);
  const to = Math.ceil(range.to * parts) / (1000 * parts);
  return `${rest} time:${from}..${to}`.trim();
}
