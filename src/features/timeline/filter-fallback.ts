/**
 * The filter to keep to while `typed` has a mistake at `position`. On the way to `conn:`, the text `conn` was a
 * good filter that hid every row, though nobody meant to search for it. Such a beginning is taken back.
 */
export function fallbackFor(typed: string, position: number, applied: string): string {
  const before = typed.slice(0, position).replace(/\S*$/, '');
  const [term] = /^\S*/.exec(typed.slice(before.length))!;
  const after = typed.slice(before.length + term.length);
  const begun = applied.slice(before.length, applied.length - after.length);
  const isBeginning = applied === before + begun + after && term.startsWith(begun);
  // A whole term, with a slip after it, was meant.
  const isWhole = /:.|^-?\/.+\/[ims]*$/.test(begun);
  return isBeginning && !isWhole ? (before + after).trim() : applied;
}
