/** How many places a key moves the selection in a list; nothing for other keys. */
export function placesFor(key: string, pageSize: number): number | undefined {
  const places: Record<string, number> = {
    ArrowUp: -1,
    ArrowDown: 1,
    PageUp: -pageSize,
    PageDown: pageSize,
    Home: -Infinity,
    End: Infinity,
  };
  return places[key];
}
