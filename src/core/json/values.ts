/** Readers for parsed JSON of unknown shape. A value of the wrong type reads as absent, and nothing throws. */

export type JsonObject = Record<string, unknown>;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

const EMPTY: JsonObject = Object.freeze({});

export const asObject = (value: unknown): JsonObject => (isObject(value) ? value : EMPTY);

export const asArray = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

export const asString = (value: unknown): string | undefined =>
  typeof value === 'string' ? value : undefined;

export const asNumber = (value: unknown): number | undefined =>
  typeof value === 'number' ? value : undefined;

/**
 * The same as `{ ...object, ...more }`, for objects that are made by the thousand. Where a spread is followed by a new
 * member, V8 gives each copy a hidden class of its own, which slows all the code that reads it.
 */
export const extended = <T extends object, More extends object>(object: T, more: More): T & More =>
  Object.assign({}, object, more);

/** Returns the text unchanged if its encoding is invalid, since a `$ref` or a path often holds a literal %. */
export function percentDecoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** Deeper values are never handed to code that recurses, which they could make overflow the stack. */
export const MAX_DEPTH = 200;

export function isDeeperThan(depth: number, value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return (
    depth === 0 ||
    (Array.isArray(value) ? value : Object.values(value)).some((inner) => isDeeperThan(depth - 1, inner))
  );
}

/** A slice keeps the whole text that it was cut from in memory. This one is cut from a copy. */
export const detached = (text: string): string => ` ${text}`.slice(1);
