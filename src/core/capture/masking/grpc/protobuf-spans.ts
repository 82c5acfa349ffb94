/** Finds the secrets in gRPC messages, as spans of their bytes. Masked, a message has the same fields and lengths. */
import { countBefore } from '../../count-before';
import type { DescMessage } from '@bufbuild/protobuf';
import { base64Decode, base64Encode } from '@bufbuild/protobuf/wire';
import { deflate, gzip } from 'pako';
import { PREFIX_BYTES, sizeAt, uncompress } from '../../../grpc/messages';
import { STATUS } from '../../../grpc/status';
import { asCharacters } from '../known/spellings';
import { endOf } from '../rules/found';
import { withStandIns, type Scope, type Secrets, type Span } from '../secrets';
import { Projection, withoutEscapes, type Leaf } from './projection';

export interface Search {
  secrets: Secrets;
  type: DescMessage | undefined;
  /** More of the last message is still to come. */
  goesOn?: boolean;
  scope?: Scope;
}

type Place = [start: number, end: number];

/** As much as is uncompressed to be shown. */
const MAX_MESSAGE_BYTES = 128e6;
const GZIP_START = 0x1f;
/** The double -0, which ProtoJSON shows as the stand-in for a number. */
const NEGATIVE_ZERO = '\0\0\0\0\0\0\0\x80';

const binaryText = (bytes: Uint8Array): string => atob(base64Encode(bytes));

/** The part of a span of the projection that lies in one value, as a span of the bytes. */
function inBytes(span: Span, leaf: Leaf, bytes: Uint8Array): Span {
  const spelled = span.spelled ?? span.value;
  if (leaf.isNumber) {
    const value = binaryText(bytes.subarray(leaf.start, leaf.end));
    return { ...span, start: leaf.start, value, spelled, standIn: NEGATIVE_ZERO };
  }
  const offsetOf = (index: number): number =>
    leaf.start + index - leaf.textStart - countBefore(leaf.escapes, (escape) => escape >= index);
  let start = offsetOf(Math.max(span.start, leaf.textStart));
  let end = offsetOf(Math.min(endOf(span), leaf.textEnd));
  // A string with half a character could not be decoded.
  for (let room = 3; room > 0 && start > leaf.start && bytes[start]! >> 6 === 0b10; room--) start--;
  for (let room = 3; room > 0 && end < leaf.end && bytes[end]! >> 6 === 0b10; room--) end++;
  const value = asCharacters(bytes.subarray(start, end));
  return { ...span, start, value, spelled, standIn: withoutEscapes(span.standIn) };
}

/** For bytes that are searched as they are. */
function plainSpans(bytes: Uint8Array, [start, end]: Place, search: Search, scope = search.scope): Span[] {
  const goesOn = search.goesOn === true && end === bytes.length;
  return search.secrets
    .spansIn(asCharacters(bytes.subarray(start, end)), { goesOn }, scope)
    .map((span) => ({ ...span, start: start + span.start }));
}

/** `places` are those of uncompressed messages, without their prefixes. */
function protobufSpans(bytes: Uint8Array, places: Place[], search: Search): Span[] {
  const { secrets, type, goesOn = false, scope } = search;
  const projection = new Projection(bytes);
  const odd = places.flatMap((place) => {
    projection.add(type, ...place);
    return projection.oddity === 'none' ? [] : [{ place, oddity: projection.oddity }];
  });
  const { leaves, text } = projection;
  const isInValue = goesOn && leaves.at(-1)?.end === bytes.length;
  const searched = isInValue ? text.slice(0, leaves.at(-1)!.textEnd) : text;
  const spans: Span[] = [];
  for (const span of secrets.spansIn(searched, { goesOn: isInValue }, scope)) {
    if (span.standIn === span.value) continue;
    let index = countBefore(leaves, ({ textEnd }) => textEnd > span.start);
    for (; (leaves[index]?.textStart ?? Infinity) < endOf(span); index++)
      spans.push(inBytes(span, leaves[index]!, bytes));
  }
  // What is not protobuf may pass for fields, whose borders would then divide a secret.
  const starts = new Set(spans.map(({ start }) => start));
  const more = odd.flatMap(({ place, oddity }) => {
    const mayDecode = oddity === 'unknown' || (oddity === 'cut' && goesOn);
    return plainSpans(bytes, place, search, mayDecode ? 'known' : scope);
  });
  return [...spans, ...more.filter(({ start }) => !starts.has(start))].filter(
    ({ value, standIn }) => value !== '' && value !== standIn,
  );
}

/**
 * A compressed message is masked, compressed again, and padded with zeros. If it cannot be searched, or no longer fits,
 * only zeros are left.
 */
export function compressedSpans(bytes: Uint8Array, [start, end]: Place, search: Search): Span[] {
  const original = bytes.subarray(start, end);
  if (original.every((byte) => byte === 0)) return [];
  const { message, isOverLimit } = uncompress(original, MAX_MESSAGE_BYTES);
  const isUnread = isOverLimit || message.length === 0;
  const spans = isUnread ? [] : protobufSpans(message, [[0, message.length]], search);
  if (spans.length === 0 && !isUnread) return [];
  const masked = new Uint8Array(original.length);
  const compress = original[0] === GZIP_START ? gzip : deflate;
  const packed = isUnread ? masked : compress(withStandIns(message, spans), { level: 9 });
  if (packed.length <= masked.length) masked.set(packed);
  const [value, standIn] = [binaryText(original), binaryText(masked)];
  const spelled = [...new Set(spans.map((span) => span.spelled ?? span.value))].join('\n');
  return [{ start, value, standIn, spelled, name: spans[0]?.name ?? '', isRewritten: true, isUnread }];
}

/** The secrets in a run of messages with their prefixes. The last may be cut off. */
export function messageSpans(bytes: Uint8Array, search: Search): Span[] {
  const places: Place[] = [];
  const others: Span[][] = [];
  for (let at = 0, end; at < bytes.length; at = end) {
    end = Math.min(at + sizeAt(bytes, at), bytes.length);
    const place: Place = [Math.min(at + PREFIX_BYTES, end), end];
    if (bytes[at] === 0) places.push(place);
    else if (bytes[at]! > 1) others.push(plainSpans(bytes, [at, end], search));
    else others.push(compressedSpans(bytes, place, search));
  }
  return [...protobufSpans(bytes, places, search), ...others.flat()];
}

/** Masks the value of grpc-status-details-bin. Undefined if it is not base64. */
export function maskStatusDetails(base64: string, secrets: Secrets, scope: Scope): string | undefined {
  if (!/^[A-Za-z\d+/]*={0,2}$/.test(base64) || base64.replace(/=+$/, '').length % 4 === 1) return undefined;
  const bytes = base64Decode(base64);
  const spans = protobufSpans(bytes, [[0, bytes.length]], { secrets, type: STATUS, scope });
  if (spans.length === 0) return base64;
  return base64Encode(withStandIns(bytes, spans), base64.endsWith('=') ? 'std' : 'std_raw');
}
