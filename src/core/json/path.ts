import { parseJson } from './parse';
import { tokensOf } from './text';

export type Path = (string | number)[];

const PLAIN_KEY = /^[A-Za-z_$][\w$]*$/;
const STEP = /\[(\d+|"(?:[^"\\]|\\.)*")]|([\w$]+)/g;

/** Such as `result.tools[0]["x-mcp-header"]`. */
export const pathText = (path: Path): string =>
  path
    .map((step) =>
      typeof step === 'string' && PLAIN_KEY.test(step) ? `.${step}` : `[${JSON.stringify(step)}]`,
    )
    .join('')
    .replace(/^\./, '');

export function parsePath(text: string): Path {
  return Array.from(text.matchAll(STEP), ([, bracketed, key]) => {
    const parsed = parseJson(bracketed ?? '');
    return parsed.ok ? (parsed.value as string | number) : (key ?? '');
  });
}

export const startsWithPath = (path: Path, start: Path): boolean =>
  start.every((step, index) => step === path[index]);

/** Each string, number and literal of JSON text, with its offset. Its path changes with the next, so copy it to keep it. */
export function* scalarsOf(json: string): Generator<{ text: string; start: number; path: Path }> {
  const path: Path = [];
  let isKeyDue = false;
  for (const [start, end] of tokensOf(json)) {
    const text = json.slice(start, end);
    const step = path.at(-1);
    if (text === '{' || text === '[') path.push(text === '{' ? '' : 0);
    else if (text === '}' || text === ']') path.pop();
    else if (text === ',') path[path.length - 1] = typeof step === 'number' ? step + 1 : '';
    else if (isKeyDue) path[path.length - 1] = keyIn(text);
    else if (text !== ':') yield { text, start, path };
    isKeyDue = text === '{' || (text === ',' && typeof step === 'string');
  }
}

function keyIn(token: string): string {
  const parsed = token.includes('\\') && parseJson(token);
  return parsed && parsed.ok ? String(parsed.value) : token.replace(/^"|"$/g, '');
}

/** Where the first string, number or literal is that passes the test, which gets its key and its JSON text. */
export function findValue(
  json: string,
  test: (key: string | number | undefined, value: string) => boolean,
): Path | undefined {
  for (const { text, path } of scalarsOf(json)) if (test(path.at(-1), text)) return path;
  return undefined;
}
