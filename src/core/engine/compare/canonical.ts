import { tokensOf } from '../../json/text';

interface Container {
  opener: string;
  /** An array's elements, or an object's keys and values in turn. */
  children: string[];
}

export interface Canonical {
  text: string;
  /** The members that were left out: for each key, its values. */
  omitted: Map<string, string>;
}

interface Options {
  sortsKeys: boolean;
  /** Tests a member's path, such as `result history * messageId`. */
  omits?: RegExp | undefined;
  /** Yields to other work, such as a Cancel. */
  pause: () => Promise<void>;
}

const TOKENS_PER_PAUSE = 4096;
/** Nothing deeper is ever left out, so a path takes bounded time to spell. */
const MAX_PATH_STEPS = 8;

export const byCodeUnit = (a: string, b: string): number => Number(a > b) - Number(a < b);

/** Valid JSON text in one spelling: no white space, no needless escape. Numbers keep their digits. */
export async function canonical(json: string, { sortsKeys, omits, pause }: Options): Promise<Canonical> {
  const open: Container[] = [{ opener: '', children: [] }];
  const omitted = new Map<string, string>();
  let tokens = 0;
  for (const [start, end] of tokensOf(json)) {
    if (++tokens % TOKENS_PER_PAUSE === 0) await pause();
    const token = json.slice(start, end);
    if (token === '{' || token === '[') open.push({ opener: token, children: [] });
    else if (token !== ',' && token !== ':') {
      const value = token === '}' || token === ']' ? textOf(open.pop()!, sortsKeys) : unescaped(token);
      const { opener, children } = open.at(-1)!;
      const isMember = opener === '{' && children.length % 2 === 1;
      if (isMember && open.length <= MAX_PATH_STEPS && omits?.test(pathOf(open))) {
        const key = children.pop()!.slice(1, -1);
        omitted.set(key, `${omitted.get(key) ?? ''} ${value}`);
      } else if (omits && isMember && open.length === 3 && children.at(-1) === '"_meta"' && value === '{}') {
        // It held only what was left out.
        children.pop();
      } else children.push(value);
    }
  }
  return { text: open[0]!.children[0] ?? '', omitted };
}

const unescaped = (token: string): string =>
  token.includes('\\') ? JSON.stringify(JSON.parse(token)) : token;

const pathOf = (open: Container[]): string =>
  open
    .slice(1)
    .map(({ opener, children }) => (opener === '[' ? '*' : children.at(-1)!.slice(1, -1)))
    .join(' ');

/** Duplicate keys keep their order, since it decides which counts. */
function textOf({ opener, children }: Container, sortsKeys: boolean): string {
  if (opener === '[') return `[${listed(children)}]`;
  const members: [key: string, value: string][] = [];
  for (let i = 0; i < children.length; i += 2) members.push([children[i]!, children[i + 1]!]);
  if (sortsKeys) members.sort(([a], [b]) => byCodeUnit(a, b));
  return `{${listed(members.map(([key, value]) => `${key}:${value}`))}}`;
}

/** Not `join`, which would copy each text once for every level of nesting around it. */
const listed = (texts: string[]): string => texts.reduce((all, text) => (all ? `${all},${text}` : text), '');
