import { useMemo, type ReactElement } from 'react';
import { standInIn } from '../../core/capture/masking/find-stand-in';
import { findValue, pathText } from '../../core/json/path';
import { partText } from '../../core/model/operations/content';
import type { MessageDraft } from '../../core/net/client/message-draft';
import type { RawDraft } from '../../state/compose/raw-draft';
import styles from './composer.module.css';

/** What a composer holds: a call's arguments, a raw request, or a message's text and its extras. */
export interface Composed {
  values?: string;
  raw?: RawDraft;
  text?: string;
  extras?: MessageDraft;
}

/** Names the first field that holds a masked secret, which the engine will refuse to send. */
export function MaskedNotice({ values, raw, text, extras }: Composed): ReactElement | undefined {
  const inExtras = useMemo(() => extras && maskedExtra(extras), [extras]);
  const field =
    (values && maskedArgument(values)) ||
    (raw && maskedRawField(raw)) ||
    firstMasked([['Message', text]]) ||
    inExtras;
  if (!field) return undefined;
  return <p className={styles.masked}>The secret in {field} was masked. Type it again.</p>;
}

type Field = [name: string, text: string | null | undefined];

const firstMasked = (fields: Field[]): string | undefined =>
  fields.find(([, text]) => text && standInIn(text))?.[0];

function maskedArgument(values: string): string | undefined {
  if (!standInIn(values)) return undefined;
  // A short masked value is recognised only together with its key.
  const path = findValue(values, (key, value) => standInIn(`"${key}":${value}`) !== undefined);
  return pathText(path ?? []) || 'the arguments';
}

const fromHex = (hex: string): string =>
  hex.replace(/([\da-f]{2})\s*/gi, (_, pair: string) => String.fromCharCode(parseInt(pair, 16)));

const maskedRawField = ({ url, headerLines, body, isHex }: RawDraft): string | undefined =>
  firstMasked([
    ['URL', url],
    ['Headers', headerLines],
    ['Body', isHex ? fromHex(body) : body],
  ]);

const maskedExtra = ({ parts, contextId, metadata, otherParams }: MessageDraft): string | undefined =>
  firstMasked([
    ...parts.flatMap((part): Field[] => [
      [part.name ?? `a ${part.type} part`, part.type === 'file' ? part.base64 : partText(part)],
      [`the metadata of a ${part.type} part`, part.metadata],
    ]),
    ['Context id', contextId],
    ['Metadata', metadata],
    ['Other params', otherParams],
  ]);
