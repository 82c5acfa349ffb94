/** Turns protobuf messages into ProtoJSON text, and back. */
import {
  fromBinary,
  fromJsonString,
  toBinary,
  toJson,
  type DescMessage,
  type Registry,
} from '@bufbuild/protobuf';
import { base64Encode, BinaryReader, WireType } from '@bufbuild/protobuf/wire';
import { fieldsIn, type Field } from './fields';
import { transcode } from './transcode';

const strictUtf8 = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });

/** A Struct takes three levels of protobuf for each level of JSON. */
export const MAX_DEPTH = 600;

/** Throws if the bytes are not such a message. `registry` has the types that an Any may hold. */
export const decodeMessage = (type: DescMessage, bytes: Uint8Array, registry?: Registry): string =>
  transcode(type, bytes) ?? decodeByLibrary(type, bytes, registry);

export function decodeByLibrary(type: DescMessage, bytes: Uint8Array, registry?: Registry): string {
  const json = toJson(type, fromBinary(type, bytes, { recursionLimit: MAX_DEPTH }), registry && { registry });
  return hasNegativeZero(json) ? withNegativeZeros(json) : JSON.stringify(json);
}

/** Throws if the text is not such a message, as it is not with a member that the type lacks. */
export const encodeMessage = (type: DescMessage, json: string, registry?: Registry): Uint8Array =>
  toBinary(type, fromJsonString(type, json, { recursionLimit: MAX_DEPTH, ...(registry && { registry }) }));

/** Leaves out the members that the type lacks, as an agent does that serves its JSON over gRPC too. */
export const encodeLoosely = (type: DescMessage, json: string): Uint8Array =>
  toBinary(type, fromJsonString(type, json, { recursionLimit: MAX_DEPTH, ignoreUnknownFields: true }));

const hasNegativeZero = (value: unknown): boolean =>
  typeof value === 'object' && value ? Object.values(value).some(hasNegativeZero) : Object.is(value, -0);

/** `JSON.stringify` drops the sign, by which a masked number is known. */
function withNegativeZeros(value: unknown): string {
  if (typeof value !== 'object' || !value) return Object.is(value, -0) ? '-0e0' : JSON.stringify(value);
  if (Array.isArray(value)) return `[${value.map(withNegativeZeros).join()}]`;
  const members = Object.entries(value).map(
    ([key, item]) => `${JSON.stringify(key)}:${withNegativeZeros(item)}`,
  );
  return `{${members.join()}}`;
}

/** A field's value as far as it can be told without a schema: a number, a text, or else base64. */
function bareValue(bytes: Uint8Array, { wireType, start, end }: Field): string {
  const value = bytes.subarray(start, end);
  if (wireType === WireType.Varint) return String(new BinaryReader(value).uint64());
  try {
    if (wireType === WireType.LengthDelimited) return JSON.stringify(strictUtf8.decode(value));
  } catch {
    // It is not text.
  }
  return `{"base64":"${base64Encode(value)}"}`;
}

/** A message of no known type as JSON, with its fields' numbers for keys. */
export function decodeBare(bytes: Uint8Array): string {
  return `{${Array.from(fieldsIn(bytes), (field) => `"${field.number}":${bareValue(bytes, field)}`).join()}}`;
}

/** A field that its message's type does not define, and that ProtoJSON therefore leaves out. */
export interface UnknownField {
  /** Of the message that has it, such as `task.artifacts[0]`. Empty at the top. */
  path: string;
  number: number;
  /** JSON text. */
  value: string;
}

/** The unknown fields of a message that can be decoded. */
export function* unknownFields(type: DescMessage, bytes: Uint8Array, path = ''): Generator<UnknownField> {
  const counts = new Map<number, number>();
  for (const field of fieldsIn(bytes)) {
    const { number, start, end } = field;
    const known = type.fields.find((candidate) => candidate.number === number);
    if (!known) yield { path, number, value: bareValue(bytes, field) };
    if (!known?.message || known.fieldKind === 'map' || known.message.typeName.startsWith('google.'))
      continue;
    const index = counts.get(number) ?? 0;
    counts.set(number, index + 1);
    const step = known.fieldKind === 'list' ? `${known.jsonName}[${index}]` : known.jsonName;
    yield* unknownFields(known.message, bytes.subarray(start, end), path ? `${path}.${step}` : step);
  }
}
