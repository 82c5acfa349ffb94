import { parseJson } from '../json/parse';
import { isObject } from '../json/values';

/** A command that cannot be carried out as given. Its message is for the user, and nothing was sent. */
export class UsageError extends Error {}

/** Returns the text, once sure that it is a JSON object. */
export function requireObjectText(text: string, what: string): string {
  const parsed = parseJson(text);
  if (!parsed.ok) throw new UsageError(`${what} must be JSON: ${parsed.problem}.`);
  if (!isObject(parsed.value)) throw new UsageError(`${what} must be a JSON object.`);
  return text.trim();
}
