import { parseJson } from './parse';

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
