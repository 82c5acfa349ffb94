import type { Language } from '../core/engine/files/copy';
import { engine } from './engine/client';
import { say } from './palette';

const MAX_NAMED = 4;

export function sayWhatWasLeftOut(done: string, leftOut: string[]): void {
  const more = leftOut.length > MAX_NAMED ? ` and ${leftOut.length - MAX_NAMED} more` : '';
  say(
    leftOut.length > 0 ? `${done}. Left out: ${leftOut.slice(0, MAX_NAMED).join(', ')}${more}.` : `${done}.`,
  );
}

/** What goes to the clipboard for a row. The page says which secrets it lacks. */
export async function maskedCopy(row: number, form: 'payload' | Language): Promise<string> {
  const { text, leftOut } = await engine.maskedCopy(row, form);
  sayWhatWasLeftOut(form === 'payload' ? 'Copied the payload' : `Copied as ${form}`, leftOut);
  return text;
}
