/** The pieces of following a JSON Pointer, as a `$ref` writes one. */
import { isObject } from '../json/values';

export const keyOfStep = (step: string): string => step.replaceAll('~1', '/').replaceAll('~0', '~');

export function ownMember(parent: unknown, key: string): unknown {
  const isContainer = isObject(parent) || Array.isArray(parent);
  return isContainer && Object.hasOwn(parent, key) ? Reflect.get(parent, key) : undefined;
}

export function percentDecoded(reference: string): string {
  try {
    return decodeURIComponent(reference);
  } catch {
    // Generators often leave a literal % unescaped.
    return reference;
  }
}
