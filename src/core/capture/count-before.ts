/** How many items of a sorted list come before the first that `isPast`. */
export function countBefore<T>(items: ArrayLike<T>, isPast: (item: T) => boolean): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (isPast(items[middle]!)) high = middle;
    else low = middle + 1;
  }
  return low;
}
