import { parse } from 'jsonc-parser';
import { decodeUtf8 } from '../../framing/bytes';
import { asObject, type JsonObject } from '../../json/values';
import type { Peeked } from './peek';

/** The start of a file, by which its format is known. */
export interface Opening {
  /** From the first character that is not white space. */
  text: string;
  /** As much of the first JSON object as there is. */
  members: JsonObject;
  isWhole: boolean;
}

export const OPENING_BYTES = 65_536;

export function openingOf({ head, isWhole }: Peeked): Opening {
  const text = decodeUtf8(head).trimStart();
  return { text, members: /^[{/]/.test(text) ? partialObject(text) : {}, isWhole };
}

export function partialObject(text: string): JsonObject {
  try {
    return asObject(parse(text));
  } catch {
    // Nested too deeply for the parser.
    return {};
  }
}
