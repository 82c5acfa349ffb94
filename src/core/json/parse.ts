import { printParseErrorCode, visit } from 'jsonc-parser';
import { isObject } from './values';

type Parsed = { ok: true; value: unknown } | { ok: false; problem: string };

export function parseJson(text: string): Parsed {
  try {
    return { ok: true, value: JSON.parse(text) };
  } catch (error) {
    return { ok: false, problem: locateProblem(text) ?? (error as Error).message };
  }
}

/** Why a text is not a JSON object, in a sentence about `subject`. Undefined if it is one. */
export function objectProblem(text: string, subject: string): string | undefined {
  const parsed = parseJson(text);
  if (!parsed.ok) return `${subject} must be JSON: ${parsed.problem}.`;
  return isObject(parsed.value) ? undefined : `${subject} must be a JSON object.`;
}

/** JavaScript engines word their syntax errors differently, and not all give a line. */
function locateProblem(text: string): string | undefined {
  let problem: string | undefined;
  try {
    visit(
      text,
      {
        onError(code, _offset, _length, line, column) {
          const what = printParseErrorCode(code).replace(/\B[A-Z]/g, ' $&');
          problem ??= `${what.toLowerCase()} at line ${line + 1}, column ${column + 1}`;
        },
      },
      { disallowComments: true },
    );
  } catch {
    // Nested too deeply for the visitor: the message of JSON.parse has to do.
  }
  return problem;
}
