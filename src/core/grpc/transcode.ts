/**
 * Writes a small message's ProtoJSON straight from its bytes, several times faster than the library, which builds two
 * trees of objects first. It takes only what a usual encoder writes, and leaves the rest, and every error, to the library.
 */
import { ScalarType, type DescField, type DescMessage } from '@bufbuild/protobuf';
import {
  FeatureSet_FieldPresence as Presence,
  ListValueSchema,
  StructSchema,
  ValueSchema,
} from '@bufbuild/protobuf/wkt';
import { WireType } from '@bufbuild/protobuf/wire';

const MAX_BYTES = 16_384;
const MAX_DEPTH = 50;
/** The last second of the year 9999. */
const MAX_SECONDS = 253_402_300_799;

const strictUtf8 = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });
const DOUBLE = new DataView(new ArrayBuffer(8));
const output = new Uint8Array(4 * MAX_BYTES);

/** JSON's escapes, by byte. */
const ESCAPES = Array.from({ length: 256 }, (_, byte) => {
  const written = JSON.stringify(String.fromCharCode(byte)).slice(1, -1);
  return written.length > 1 ? written : undefined;
});

const UNUSUAL = new Error('Left to the library');

function expect(isUsual: unknown): asserts isUsual {
  if (!isUsual) throw UNUSUAL;
}

const tagOf = (number: number, wireType = WireType.LengthDelimited): number => (number << 3) | wireType;

let latestSecond = { seconds: 0, text: '1970-01-01T00:00:00' };

class Transcoder {
  readonly #bytes: Uint8Array;
  #at = 0;
  #depth = 0;
  written = 0;

  constructor(bytes: Uint8Array) {
    this.#bytes = bytes;
  }

  message(type: DescMessage, end: number): void {
    expect(++this.#depth < MAX_DEPTH);
    if (type.file.proto.package !== 'google.protobuf') this.#fields(type, end);
    else if (type.name === 'Timestamp') this.#timestamp(end);
    else if (type.name === 'Struct') this.#struct(end);
    else if (type.name === 'Value') this.#value(end);
    else if (type.name === 'ListValue') this.#values(end);
    else throw UNUSUAL;
    expect(this.#at === end);
    this.#depth--;
  }

  /** The fields must come in the order of their numbers, which is that of ProtoJSON. */
  #fields({ fields }: DescMessage, end: number): void {
    let separator = '';
    let oneof: unknown;
    this.#write('{');
    for (const field of fields) {
      const isVarint = field.enum || field.scalar === ScalarType.BOOL;
      const tag = tagOf(field.number, isVarint ? WireType.Varint : WireType.LengthDelimited);
      if (!this.#takes(tag, end)) continue;
      expect(field.fieldKind !== 'map' && !(field.oneof && field.oneof === oneof));
      oneof = field.oneof ?? oneof;
      this.#write(separator);
      this.#write('"');
      this.#write(field.jsonName);
      this.#write('":');
      separator = ',';
      if (field.fieldKind === 'list') this.#list(tag, end, () => this.#item(field));
      else {
        // ProtoJSON leaves out a default, though it was sent.
        expect(field.message || field.presence !== Presence.IMPLICIT || this.#bytes[this.#at]! & 0x7f);
        this.#item(field);
      }
      if (this.#at === end) break;
    }
    this.#write('}');
  }

  #item(field: DescField): void {
    if (field.message) this.message(field.message, this.#end());
    else if (field.scalar === ScalarType.STRING) this.#string();
    else if (field.scalar === ScalarType.BOOL) this.#write(String(this.#varint() > 0));
    else {
      const name = field.enum?.value[this.#varint()]?.name;
      expect(name);
      this.#write(`"${name}"`);
    }
  }

  /** The first item's tag has been read. */
  #list(tag: number, end: number, writeItem: () => void): void {
    this.#write('[');
    for (writeItem(); this.#takes(tag, end); writeItem()) this.#write(',');
    this.#write(']');
  }

  #timestamp(end: number): void {
    const seconds = this.#takes(tagOf(1, WireType.Varint), end) ? this.#varint() : 0;
    const nanos = this.#takes(tagOf(2, WireType.Varint), end) ? this.#varint() : 0;
    expect(seconds <= MAX_SECONDS && nanos < 1e9);
    if (seconds !== latestSecond.seconds)
      latestSecond = { seconds, text: new Date(seconds * 1000).toISOString().slice(0, 19) };
    const digits = nanos % 1000 ? 9 : nanos % 1e6 ? 6 : 3;
    const fraction = nanos ? `.${String(1e9 + nanos).slice(1, 1 + digits)}` : '';
    this.#write(`"${latestSecond.text}${fraction}Z"`);
  }

  #struct(end: number): void {
    const hashes: number[] = [];
    this.#write('{');
    while (this.#takes(tagOf(1), end)) {
      if (hashes.length > 0) this.#write(',');
      const entryEnd = this.#end();
      expect(this.#takes(tagOf(1), entryEnd));
      const start = this.written + 1;
      this.#string();
      let hash = 0;
      for (let index = start; index < this.written; index++) hash = (hash * 31 + output[index]!) | 0;
      // An object has each key once, puts numbers first, and makes something else of `__proto__`.
      expect(
        !hashes.includes(hash) && !/\d|__/.test(String.fromCharCode(output[start]!, output[start + 1]!)),
      );
      hashes.push(hash);
      this.#write(':');
      expect(this.#takes(tagOf(2), entryEnd));
      this.message(ValueSchema, this.#end());
      expect(this.#at === entryEnd);
    }
    this.#write('}');
  }

  #value(end: number): void {
    if (this.#takes(tagOf(3), end)) this.#string();
    else if (this.#takes(tagOf(4, WireType.Varint), end)) this.#write(String(this.#varint() > 0));
    else if (this.#takes(tagOf(2, WireType.Bit64), end)) this.#number(end);
    else if (this.#takes(tagOf(5), end)) this.message(StructSchema, this.#end());
    else if (this.#takes(tagOf(6), end)) this.message(ListValueSchema, this.#end());
    else {
      expect(this.#takes(tagOf(1, WireType.Varint), end) && this.#varint() === 0);
      this.#write('null');
    }
  }

  #values(end: number): void {
    if (this.#takes(tagOf(1), end)) this.#list(tagOf(1), end, () => this.message(ValueSchema, this.#end()));
    else this.#write('[]');
  }

  #number(end: number): void {
    expect(this.#at + 8 === end);
    for (let index = 0; index < 8; index++) DOUBLE.setUint8(index, this.#bytes[this.#at++]!);
    const number = DOUBLE.getFloat64(0, true);
    expect(Number.isFinite(number) && !Object.is(number, -0));
    this.#write(String(number));
  }

  #string(): void {
    const bytes = this.#bytes;
    const end = this.#end();
    this.#write('"');
    for (let at = this.#at; at < end; at++) {
      const escape = ESCAPES[bytes[at]!];
      if (escape) this.#write(escape);
      else output[this.written++] = bytes[at]!;
    }
    this.#at = end;
    this.#write('"');
  }

  /** Passes the next tag, if it is this one. */
  #takes(tag: number, end: number): boolean {
    const isNext = this.#at < end && this.#bytes[this.#at] === tag && tag < 0x80;
    if (isNext) this.#at++;
    return isNext;
  }

  /** Reads a length, and returns where its value ends. */
  #end(): number {
    const end = this.#varint() + this.#at;
    expect(end <= this.#bytes.length);
    return end;
  }

  #varint(): number {
    for (let value = 0, scale = 1; scale < 2 ** 42; scale *= 0x80) {
      const byte = this.#bytes[this.#at++]!;
      value += (byte & 0x7f) * scale;
      if (byte < 0x80) return value;
    }
    throw UNUSUAL;
  }

  #write(ascii: string): void {
    for (let index = 0; index < ascii.length; index++) output[this.written++] = ascii.charCodeAt(index);
  }
}

/** The same text as the library's, or undefined. */
export function transcode(type: DescMessage, bytes: Uint8Array): string | undefined {
  if (bytes.length > MAX_BYTES) return undefined;
  const transcoder = new Transcoder(bytes);
  try {
    transcoder.message(type, bytes.length);
    expect(transcoder.written <= output.length);
    return strictUtf8.decode(output.subarray(0, transcoder.written));
  } catch {
    return undefined;
  }
}
