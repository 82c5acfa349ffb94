/**
 * For reading `count` parts in order: each call also starts the loads of the next few, so that the disk and the
 * reader work at the same time. A part's failure shows only if that part is asked for.
 */
export function readingAhead<T>(
  load: (index: number) => Promise<T>,
  count: number,
  depth: number,
): (index: number) => Promise<T> {
  const started = new Map<number, Promise<T>>();
  return (index) => {
    const wanted = started.get(index) ?? load(index);
    for (const other of started.keys()) if (other <= index) started.delete(other);
    for (let next = index + 1; next <= index + depth && next < count; next++) {
      if (started.has(next)) continue;
      started.set(next, load(next));
      started.get(next)!.catch(() => {});
    }
    return wanted;
  };
}
