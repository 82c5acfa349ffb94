/** JSON Pointers, as a `$ref` writes them in a URI's fragment. */
import { isObject, percentDecoded } from '../json/values';

export const keyOfStep = (step: string): string => step.replaceAll('~1', '/').replaceAll('~0', '~');

export function ownMember(parent: unknown, key: string): unknown {
  const isContainer = isObject(parent) || Array.isArray(parent);
  return isContainer && Object.hasOwn(parent, key) ? Reflect.get(parent, key) : undefined;
}

export const keysOf = (fragment: string): string[] =>
  percentDecoded(fragment).split('/').slice(1).map(keyOfStep);

/** Every value on the way to what a fragment points at, from the root on. */
export function valuesAlong(root: unknown, fragment: string): unknown[] {
  const values = [root];
  for (const key of keysOf(fragment)) values.push(ownMember(values.at(-1), key));
  return values;
}
