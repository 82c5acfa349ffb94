import type { Json } from '../json/json';

export const snakeCase = (name: string): string => name.replace(/[A-Z]/g, '_$&').toLowerCase();

const snakeNames = new Map<string, string>();

/** Gets a member by its camelCase name, or else in snake_case, as a Python model dumped without aliases has it. */
export function member(holder: Json, name: string): Json {
  const proper = holder.get(name);
  if (proper.exists) return proper;
  let snakeName = snakeNames.get(name);
  if (snakeName === undefined) snakeNames.set(name, (snakeName = snakeCase(name)));
  return snakeName === name ? proper : holder.get(snakeName);
}
