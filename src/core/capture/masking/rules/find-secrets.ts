import type { Found } from './found';
import { valuesUnder } from './json-values';
import { secretsByName } from './named-values';
import { candidatesIn, type Candidates } from './prefilter';
import { secretsByShape } from './token-shapes';

/**
 * Finds the values that are secrets by their names or their shapes, in text that need not be whole or well formed.
 * `keys` are further names, under which every value counts. The results may overlap.
 */
export const findSecrets = (
  text: string,
  keys: string[] = [],
  { words, shapes }: Candidates = candidatesIn(text),
): Found[] => [
  ...secretsByName(text, words),
  ...secretsByShape(text, shapes),
  ...(keys.length > 0 ? valuesUnder(text, keys) : []),
];
