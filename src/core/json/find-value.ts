import type { Path } from './path';
import { tokensOf } from './text';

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
