import { parseJson } from './parse';
import { isOpener, tokensOf } from './text';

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

/** The first token of each value in JSON text, with its offset. Its path changes with the next, so copy that to keep it. */
export function* valuesOf(json: string): Generator<{ token: string; start: number; path: Path }> {
  const path: Path = [];
  let isKeyDue = false;
  for (const [start, end] of tokensOf(json)) {
    const token = json.slice(start, end);
    const step = path.at(-1);
    if (token === '}' || token === ']') path.pop();
    else if (token === ',') path[path.length - 1] = typeof step === 'number' ? step + 1 : '';
    else if (isKeyDue) path[path.length - 1] = keyIn(token);
    else if (token !== ':') yield { token, start, path };
    if (isOpener(token)) path.push(token === '{' ? '' : 0);
    isKeyDue = token === '{' || (token === ',' && typeof step === 'string');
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
  for (const { token, path } of valuesOf(json)) if (!isOpener(token) && test(path.at(-1), token)) return path;
  return undefined;
}
