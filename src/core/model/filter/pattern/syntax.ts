import { FilterError } from '../terms';

export type Edge = '^' | '$' | '\\b' | '\\B';

export type Node =
  | { type: 'character'; test: RegExp }
  | { type: 'edge'; edge: Edge }
  | { type: 'sequence' | 'choice'; nodes: Node[] }
  | { type: 'repeat'; node: Node; min: number; max: number };

const EDGE = /[$^]|\\[bB]/y;
const OPENING = /\((?:\?:|\?<[\w$]+>)?/y;
const NEEDS_BACKTRACKING = /\(\?<?[=!]|\\[1-9]|\\k</y;
const CHARACTER =
  /\[(?:\\.|[^\\\]])*\]|\\(?:x[\da-fA-F]{2}|u[\da-fA-F]{4}|c[a-zA-Z]|0[0-7]{0,2}|[^c])|[^\\[]/sy;
const QUANTIFIER = /(?:([*+?])|\{(\d+)(,?)(\d*)\})\??/y;

/**
 * Reads the structure of a JavaScript regular expression. Each single character is matched by RegExp, which
 * cannot backtrack on one. `offset` is where the source stands in the filter.
 */
export function parsePattern(source: string, flags: string, offset: number): Node {
  let at = 0;

  function take(token: RegExp): RegExpExecArray | null {
    token.lastIndex = at;
    const found = token.exec(source);
    if (found) at = token.lastIndex;
    return found;
  }

  function fail(message: string, start: number, end = start + 1): never {
    throw new FilterError(message, offset + start, offset + end);
  }

  function choice(): Node {
    const nodes = [sequence()];
    while (take(/\|/y)) nodes.push(sequence());
    return { type: 'choice', nodes };
  }

  function sequence(): Node {
    const nodes: Node[] = [];
    while (at < source.length && source[at] !== '|' && source[at] !== ')') {
      const edge = take(EDGE)?.[0] as Edge | undefined;
      nodes.push(edge ? { type: 'edge', edge } : repeated(atom()));
    }
    return { type: 'sequence', nodes };
  }

  function atom(): Node {
    const start = at;
    if (take(NEEDS_BACKTRACKING))
      fail(
        'Lookarounds and backreferences are not supported, as they can be very slow. Use several terms, and - to exclude.',
        start,
        at,
      );
    if (take(/\\[pP]\{/y))
      fail('Unicode properties are not supported. List the characters in [].', start, at);
    if (take(QUANTIFIER)) fail(`“${source.slice(start, at)}” has nothing to repeat.`, start, at);
    if (take(OPENING)) {
      const node = choice();
      return take(/\)/y) ? node : fail('This “(” is never closed.', start);
    }
    const character = take(CHARACTER)?.[0];
    if (!character) fail(source[at] === '[' ? 'This “[” is never closed.' : 'This “\\” escapes nothing.', at);
    try {
      return { type: 'character', test: new RegExp(character, flags) };
    } catch {
      return fail(`“${character}” has a range that runs backwards.`, start, at);
    }
  }

  function repeated(node: Node): Node {
    const start = at;
    const [text, sign, least, comma, most] = take(QUANTIFIER) ?? [];
    if (!text) return node;
    if (sign) return { type: 'repeat', node, min: sign === '+' ? 1 : 0, max: sign === '?' ? 1 : Infinity };
    const [min, max] = [Number(least), Number(comma ? most || Infinity : least)];
    return min > max ? fail(`“${text}” runs backwards.`, start, at) : { type: 'repeat', node, min, max };
  }

  const node = choice();
  return at < source.length ? fail('This “)” closes nothing.', at) : node;
}
