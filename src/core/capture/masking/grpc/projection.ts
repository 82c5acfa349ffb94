import type { DescField, DescMessage } from '@bufbuild/protobuf';
import { WireType } from '@bufbuild/protobuf/wire';
import { MAX_DEPTH } from '../../../grpc/codec';
import { fieldsIn, type Field } from '../../../grpc/fields';
import { STATUS_TYPES } from '../../../grpc/status';
import { asCharacters } from '../known/spellings';
import { NUMBER_STAND_IN } from '../stand-ins';

/** A string, some bytes or a number: where it is in the text, and where in the protobuf. */
export interface Leaf {
  textStart: number;
  textEnd: number;
  start: number;
  end: number;
  /** Where the text has a backslash that the bytes lack. */
  escapes: number[];
  isNumber?: boolean;
}

const ESCAPES: Record<string, string> = { '"': '\\"', '\\': '\\\\', '\n': '\\n', '\r': '\\r', '\t': '\\t' };
const UNESCAPED: Record<string, string> = { n: '\n', r: '\r', t: '\t' };

export const withoutEscapes = (text: string): string =>
  text.replace(/\\(.)/gs, (_, escaped: string) => UNESCAPED[escaped] ?? escaped);

const [KEY, VALUE] = [1, 2];

/**
 * Writes protobuf as JSON, so that the rules for JSON find its secrets, and keeps where each value came from. It takes
 * any bytes. Each byte is one character, and bytes fields are not put in base64.
 */
export class Projection {
  readonly leaves: Leaf[] = [];
  /** What the latest message had: fields that its type lacks, a field that is cut off, or bytes that fit no field. */
  oddity: 'none' | 'unknown' | 'cut' | 'malformed' = 'none';
  readonly #bytes: Uint8Array;
  readonly #pieces: string[] = [];
  #length = 0;

  constructor(bytes: Uint8Array) {
    this.#bytes = bytes;
  }

  get text(): string {
    return this.#pieces.join('');
  }

  add(type: DescMessage | undefined, start: number, end: number): void {
    this.oddity = 'none';
    this.#message(type, { start, end }, 0);
    this.#write('\n');
  }

  #write(text: string): void {
    this.#pieces.push(text);
    this.#length += text.length;
  }

  #note(oddity: this['oddity']): void {
    if (this.oddity !== 'malformed' && (oddity !== 'unknown' || this.oddity === 'none')) this.oddity = oddity;
  }

  #fieldsOf({ start, end }: Pick<Field, 'start' | 'end'>): Field[] {
    const fields = [...fieldsIn(this.#bytes, start, end)];
    if (fields.at(-1)?.isCut) this.#note('cut');
    return fields;
  }

  #message(type: DescMessage | undefined, place: Pick<Field, 'start' | 'end'>, depth: number): void {
    if (depth > MAX_DEPTH) return this.#stray(place, 'malformed');
    const wellKnown = type?.typeName.startsWith('google.protobuf.') ? type.name : undefined;
    const brackets = wellKnown === 'Value' ? '' : wellKnown === 'ListValue' ? '[]' : '{}';
    const fields = this.#fieldsOf(place);
    this.#write(brackets.slice(0, 1));
    for (const [index, field] of fields.entries()) {
      const known = type?.fields.find(({ number }) => number === field.number);
      const packed = wellKnown === 'Any' && field.number === VALUE && this.#typeNamedIn(fields[0]!);
      if (index > 0) this.#write(',');
      if (known && known.fieldKind !== 'map' && brackets === '{}') this.#write(`"${known.jsonName}":`);
      if (packed) this.#message(packed, field, depth + 1);
      else if (!known) this.#unknown(field);
      else if (known.fieldKind !== 'map') this.#value(known, field, depth);
      else if (wellKnown) this.#entry(known, field, depth);
      else {
        this.#write(`"${known.jsonName}":{`);
        this.#entry(known, field, depth);
        this.#write('}');
      }
    }
    this.#write(brackets.slice(1));
  }

  #typeNamedIn({ start, end }: Field): DescMessage | undefined {
    const name = asCharacters(this.#bytes.subarray(Math.max(start, end - 100), end));
    return STATUS_TYPES.getMessage(name.slice(name.lastIndexOf('/') + 1));
  }

  /** On the wire, an entry's value may come before its key. */
  #entry(map: DescField, entry: Field, depth: number): void {
    const fields = this.#fieldsOf(entry).sort((a, b) => Number(b.number === KEY) - Number(a.number === KEY));
    for (const [index, field] of fields.entries()) {
      if (index > 0) this.#write(fields[index - 1]!.number === KEY ? ':' : ',');
      if (field.number === KEY) this.#string(field);
      else if (field.number === VALUE) this.#value(map, field, depth + 1);
      else this.#unknown(field);
    }
  }

  #value({ message }: DescField, field: Field, depth: number): void {
    const { wireType, start, end } = field;
    if (wireType === WireType.LengthDelimited)
      return message ? this.#message(message, field, depth + 1) : this.#string(field);
    if (message || (wireType !== WireType.Varint && wireType !== WireType.Bit64))
      return this.#stray(field, 'malformed');
    if (wireType === WireType.Varint) return this.#write('null');
    const number = new DataView(this.#bytes.buffer, this.#bytes.byteOffset + start).getFloat64(0, true);
    const textStart = this.#length;
    this.#write(Object.is(number, -0) ? NUMBER_STAND_IN : JSON.stringify(number));
    this.leaves.push({ textStart, textEnd: this.#length, start, end, escapes: [], isNumber: true });
  }

  #unknown(field: Field): void {
    const { number, wireType } = field;
    this.#write(`"${number}":`);
    if (number === 0 || wireType === WireType.StartGroup) return this.#stray(field, 'malformed');
    if (wireType === WireType.LengthDelimited) return this.#stray(field, 'unknown');
    this.#note('unknown');
    this.#write('null');
  }

  #stray(place: Pick<Field, 'start' | 'end'>, oddity: this['oddity']): void {
    this.#note(oddity);
    this.#string(place);
  }

  #string({ start, end }: Pick<Field, 'start' | 'end'>): void {
    this.#write('"');
    const [textStart, escapes] = [this.#length, [] as number[]];
    const text = asCharacters(this.#bytes.subarray(start, end)).replace(
      /["\\\n\r\t]/g,
      (found, at: number) => {
        escapes.push(textStart + at + escapes.length);
        return ESCAPES[found]!;
      },
    );
    this.#write(text);
    this.leaves.push({ textStart, textEnd: this.#length, start, end, escapes });
    this.#write('"');
  }
}
