import { objectProblem, parseJson } from '../json/parse';
import { UsageError } from './usage-error';

/** Returns the trimmed text, or throws if it is not JSON. */
export function requireJsonText(text: string, subject: string): string {
  const parsed = parseJson(text);
  if (!parsed.ok) throw new UsageError(`${subject} must be JSON: ${parsed.problem}.`);
  return text.trim();
}

/** Returns the trimmed text, or throws if it is not a JSON object. */
export function requireObjectText(text: string, subject: string): string {
  const problem = objectProblem(text, subject);
  if (problem) throw new UsageError(problem);
  return text.trim();
}
