/**
 * Takes JSON apart and puts it together as text. A trip through JSON.parse would round big integers,
 * respell numbers and drop duplicate keys. Nothing here recurses, so no depth of nesting overflows the stack.
 */
import { endOfToken, endOfValue, skipSpace } from './scan';

export type Member = [key: string, valueText: string];

export const isOpener = (character: string): boolean => character === '{' || character === '[';
const isCloser = (character: string): boolean => character === '}' || character === ']';

/** Where each token starts and ends. The text may be cut off or malformed. */
export function* tokensOf(text: string): Generator<[start: number, end: number]> {
  for (let start = skipSpace(text, 0); start < text.length;) {
    const end = endOfToken(text, start);
    yield [start, end];
    start = skipSpace(text, end);
  }
}

/** The texts directly inside a container: an array's elements, or an object's keys and values in turn. */
function childrenOf(text: string, opener: '{' | '['): string[] {
  const children: string[] = [];
  let at = skipSpace(text, 0);
  if (text[at] !== opener) return children;
  do {
    const start = skipSpace(text, at + 1);
    const end = isCloser(text.charAt(start)) ? -1 : endOfValue(text, start);
    if (end < 0) break;
    children.push(text.slice(start, end));
    at = skipSpace(text, end);
  } while (text[at] === ',' || text[at] === ':');
  return children;
}

/** The elements of valid JSON text; none unless it is an array. */
export const elementsOf = (text: string): string[] => childrenOf(text, '[');

/** The members of valid JSON text, in order and with duplicates; none unless it is an object. */
export function membersOf(text: string): Member[] {
  const children = childrenOf(text, '{');
  const members: Member[] = [];
  for (let i = 0; i + 1 < children.length; i += 2) {
    members.push([JSON.parse(children[i]!) as string, children[i + 1]!]);
  }
  return members;
}

/** The text of the value at a path of keys. Of duplicate keys the last counts, as in JSON.parse. */
export function textAt(text: string | undefined, ...path: string[]): string | undefined {
  return path.reduce(
    (parent, key) => (parent ? membersOf(parent).findLast(([name]) => name === key)?.[1] : undefined),
    text,
  );
}

export const objectText = (members: Member[]): string =>
  `{${members.map(([key, value]) => `${JSON.stringify(key)}:${value}`).join(',')}}`;

export const arrayText = (elements: string[]): string => `[${elements.join(',')}]`;

/** Sets members of an object in place, or appends them. `undefined` removes one. */
export function withMembers(text: string, changes: Record<string, string | undefined>): string {
  let members = membersOf(text);
  for (const [key, value] of Object.entries(changes)) {
    const index = members.findLastIndex(([name]) => name === key);
    if (value === undefined) members = members.filter(([name]) => name !== key);
    else members[index < 0 ? members.length : index] = [key, value];
  }
  return objectText(members);
}

/** Millions of small strings that stay alive until the end would cost more to collect than to make. */
const PIECES_PER_BATCH = 4096;

/** Rewrites the white space of JSON text. `spaceBefore` is given the first characters of a token and of the one before it. */
function respaced(text: string, spaceBefore: (first: string, previous: string) => string): string {
  const pieces: string[] = [];
  let [result, previous] = ['', ''];
  let [copiedTo, end] = [0, 0];
  for (let start = skipSpace(text, 0); start < text.length; start = skipSpace(text, end)) {
    const first = text.charAt(start);
    const space = spaceBefore(first, previous);
    if (space !== '' || start > end) {
      pieces.push(text.slice(copiedTo, end), space);
      copiedTo = start;
      if (pieces.length >= PIECES_PER_BATCH) result += pieces.splice(0).join('');
    }
    previous = first;
    end = endOfToken(text, start);
  }
  return result + pieces.join('') + text.slice(copiedTo, end);
}

export const compact = (text: string): string => respaced(text, () => '');

/** Indentation stops here, or its size would grow with the square of the depth. */
const MAX_INDENT = 40;
const LINE_STARTS = Array.from({ length: MAX_INDENT + 1 }, (_, depth) => `\n${'  '.repeat(depth)}`);

/** Indents JSON text, which may be cut off, and changes nothing but its white space. */
export function prettyPrint(text: string): string {
  let depth = 0;
  return respaced(text, (first, previous) => {
    if (isOpener(previous)) depth++;
    if (isCloser(first)) depth = Math.max(depth - 1, 0);
    const startsLine = isCloser(first) ? !isOpener(previous) : isOpener(previous) || previous === ',';
    if (startsLine) return LINE_STARTS[Math.min(depth, MAX_INDENT)]!;
    return previous === ':' ? ' ' : '';
  });
}
