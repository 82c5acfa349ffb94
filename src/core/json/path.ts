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

/** Where the first string, number or literal is that passes the test, which gets its key and its JSON text. */
export function findValue(
  json: string,
  test: (key: string | number | undefined, value: string) => boolean,
): Path | undefined {
  /** For each open container: an index, or the key's token, which is empty until it has been read. */
  const steps: (string | number)[] = [];
  for (const [start, end] of tokensOf(json)) {
    const token = json.slice(start, end);
    const step = steps.at(-1);
    if (token === '{') steps.push('');
    else if (token === '[') steps.push(0);
    else if (token === '}' || token === ']') steps.pop();
    else if (token === ',') steps[steps.length - 1] = typeof step === 'number' ? step + 1 : '';
    else if (step === '') steps[steps.length - 1] = token;
    else if (token !== ':' && test(step === undefined ? step : unquoted(step), token))
      return steps.map(unquoted);
  }
  return undefined;
}

const unquoted = (step: string | number): string | number =>
  typeof step === 'string' ? step.replace(/^"|"$/g, '') : step;
