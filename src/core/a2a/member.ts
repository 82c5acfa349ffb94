import type { Json } from '../json/json';

const snakeNames = new Map<string, string>();

/** A member by its name on the wire, or else in snake_case, which a Python model dumped without aliases has. */
export function member(holder: Json, name: string): Json {
  const proper = holder.get(name);
  if (proper.exists) return proper;
  if (!snakeNames.has(name)) snakeNames.set(name, name.replace(/[A-Z]/g, '_$&').toLowerCase());
  return holder.get(snakeNames.get(name)!);
}
