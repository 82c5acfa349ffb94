/**
 * The filter to apply while `typed` has a mistake at `position`. On the way to typing `conn:`, the text `conn` was a
 * valid filter that hid every row, though nobody meant to search for it. Such a half-typed term is dropped.
 */
export function fallbackFor(typed: string, position: number, applied: string): string {
  const before = typed.slice(0, position).replace(/\S*$/, '');
  const [term] = /^\S*/.exec(typed.slice(before.length))!;
  const after = typed.slice(before.length + term.length);
  const begun = applied.slice(before.length, applied.length - after.length);
  const isBeginning = applied === before + begun + after && term.startsWith(begun);
  // A complete term that is followed by a typo was intended, and stays.
  const isWhole = /:.|^-?\/.+\/[ims]*$/.test(begun);
  return isBeginning && !isWhole ? (before + after).trim() : applied;
}
