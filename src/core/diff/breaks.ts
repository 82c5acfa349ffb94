import { counted } from '../model/phrases';

/** A change to an entry of a catalog after which a client that worked may not. */
export interface BreakingChange {
  /** Such as "argument qty is now required". */
  text: string;
  /** It cannot be shown to be safe, as with a pattern that changed. */
  isUncertain?: boolean | undefined;
}

export interface CatalogBreak extends BreakingChange {
  /** Such as `tool add`. */
  entry: string;
}

export function breaksText(breaks: BreakingChange[]): string {
  if (breaks.length === 0) return 'No change breaks clients';
  const isUncertain = breaks.every((found) => found.isUncertain);
  const verb = isUncertain ? 'may break' : breaks.length === 1 ? 'breaks' : 'break';
  return `${counted(breaks.length, 'change')} ${verb} clients`;
}

export const breakText = ({ text, isUncertain }: BreakingChange): string =>
  isUncertain ? `${text} (may break)` : text;

/** The values of `old` that `now` lacks, each as a breaking change. */
export function lost(old: string[], now: string[], describe: (value: string) => string): BreakingChange[] {
  const kept = new Set(now);
  return [...new Set(old)].filter((value) => !kept.has(value)).map((value) => ({ text: describe(value) }));
}
