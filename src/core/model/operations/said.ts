import type { Side } from '../../capture/records';
import { partText, type Part } from './content';

/** A message as it was read, before it is known whether it is new. */
export interface Said {
  id: string | undefined;
  from: Side;
  parts: Part[];
}

/** A message with the two keys by which a repeat of it is known. */
export interface Keyed extends Said {
  /** Who said what, whatever its id. */
  text: string;
  key: string;
}

/** A file's size and end tell it from another, so that no key holds a copy of it. */
const partKey = (part: Part): string =>
  part.type === 'file' ? `${part.base64.length} ${part.base64.slice(-100)}` : partText(part);

/** An agent may re-encode the client's message when it echoes it, and may use one id for all of its own. */
export function keyed({ id, from, parts }: Said): Keyed {
  const text = `${from} ${parts.map(partKey).join('\n')}`;
  return { id, from, parts, text, key: from === 'client' && id ? id : `${id ?? ''} ${text}` };
}
