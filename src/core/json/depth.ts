/** As deep as code that recurses is asked to go. */
export const MAX_DEPTH = 200;

export function isDeeperThan(depth: number, value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return (
    depth === 0 ||
    (Array.isArray(value) ? value : Object.values(value)).some((inner) => isDeeperThan(depth - 1, inner))
  );
}
