/** Each function returns the name of the first field that holds a masked secret, which the user must type again. */
import { standInIn } from '../../core/capture/masking/find-stand-in';
import { findValue, pathText } from '../../core/json/path';
import { partText } from '../../core/model/operations/content';
import type { MessageDraft } from '../../core/net/client/message-draft';
import type { RawDraft } from '../../state/compose/raw-draft';

type Field = [name: string, text: string | null | undefined];

const firstMasked = (fields: Field[]): string | undefined =>
  fields.find(([, text]) => text && standInIn(text))?.[0];

export function maskedArgument(values: string): string | undefined {
  if (!standInIn(values)) return undefined;
  // A short masked value is recognised only together with its key.
  const path = findValue(values, (key, value) => standInIn(`"${key}":${value}`) !== undefined);
  return pathText(path ?? []) || 'the arguments';
}

const fromHex = (hex: string): string =>
  hex.replace(/([\da-f]{2})\s*/gi, (_, pair: string) => String.fromCharCode(parseInt(pair, 16)));

export const maskedRawField = ({ url, headerLines, body, isHex }: RawDraft): string | undefined =>
  firstMasked([
    ['URL', url],
    ['Headers', headerLines],
    ['Body', isHex ? fromHex(body) : body],
  ]);

export const maskedExtra = ({ parts, contextId, metadata, otherParams }: MessageDraft): string | undefined =>
  firstMasked([
    ...parts.flatMap((part): Field[] => [
      [part.name ?? `a ${part.type} part`, part.type === 'file' ? part.base64 : partText(part)],
      [`the metadata of a ${part.type} part`, part.metadata],
    ]),
    ['Context id', contextId],
    ['Metadata', metadata],
    ['Other params', otherParams],
  ]);
