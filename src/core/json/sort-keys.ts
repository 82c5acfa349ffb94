import { tokensOf } from './text';

interface Container {
  opener: string;
  /** An array's elements, or an object's keys and values in turn. */
  children: string[];
}

export const byCodeUnit = (a: string, b: string): number => Number(a > b) - Number(a < b);

/** Valid JSON text with every object's keys in order. Duplicates keep theirs, since it decides which counts. */
export function sortKeys(text: string): string {
  const open: Container[] = [{ opener: '', children: [] }];
  for (const [start, end] of tokensOf(text)) {
    const token = text.slice(start, end);
    if (token === '{' || token === '[') open.push({ opener: token, children: [] });
    else if (token !== ',' && token !== ':') {
      const value = token === '}' || token === ']' ? textOf(open.pop()!) : token;
      open.at(-1)!.children.push(value);
    }
  }
  return open[0]!.children[0] ?? '';
}

function textOf({ opener, children }: Container): string {
  if (opener === '[') return `[${listed(children)}]`;
  const members: [key: string, value: string][] = [];
  for (let i = 0; i < children.length; i += 2) members.push([children[i]!, children[i + 1]!]);
  members.sort(([a], [b]) => byCodeUnit(a, b));
  return `{${listed(members.map(([key, value]) => `${key}:${value}`))}}`;
}

/** Not `join`, which would copy each text once for every level of nesting around it. */
const listed = (texts: string[]): string => texts.reduce((all, text) => (all ? `${all},${text}` : text), '');
