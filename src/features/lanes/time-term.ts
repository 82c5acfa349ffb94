import type { TimeRange } from '../../core/engine/overviews/time-range';

/** Quoted text is matched too, so that a term's look-alike inside it is passed over. */
const TERM = /"[^"]*"|(?<!\S)time:([\d.]*?)\.\.([\d.]*)(?!\S)\s*/g;

/** The range that a filter keeps to. */
export function rangeIn(filter: string): TimeRange | undefined {
  const [, from, to] = [...filter.matchAll(TERM)].find((match) => match[1] !== undefined) ?? [];
  return from === undefined ? undefined : { from: Number(from) * 1000, to: Number(to || Infinity) * 1000 };
}

/** The filter with this range in place of its own. The ends are rounded outwards, so that no row in it is lost. */
export function withRange(filter: string, range: TimeRange | undefined): string {
  if (!range && !rangeIn(filter)) return filter;
  const rest = filter.replace(TERM, (term, from?: string) => (from === undefined ? term : '')).trim();
  if (!range) return rest;
  const parts = range.to - range.from < 50 ? 10 : 1;
  const from = Math.floor(range.from * parts) / (1000 * parts);
  const to = Math.ceil(range.to * parts) / (1000 * parts);
  return `${rest} time:${from}..${to}`.trim();
}
