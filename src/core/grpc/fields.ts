/** Reads protobuf without its schema, for what the library cannot do: to say where each field lies, in any bytes. */
import { BinaryReader, WireType } from '@bufbuild/protobuf/wire';

export interface Field {
  /** 0 for the rest of a message that cannot be read any further. */
  number: number;
  wireType: WireType;
  /** Where its value lies, without a length before it. A value that is cut off ends with the bytes. */
  start: number;
  end: number;
  isCut?: boolean;
}

/** The fields of the message that lies between two offsets. Never throws. */
export function* fieldsIn(bytes: Uint8Array, from = 0, to = bytes.length): Generator<Field> {
  const reader = new BinaryReader(bytes.subarray(from, to));
  for (let at = from; at < to;) {
    let field: Field;
    try {
      const [number, wireType] = reader.tag();
      const length = wireType === WireType.LengthDelimited ? reader.uint32() : undefined;
      const start = from + reader.pos;
      if (length === undefined) reader.skip(wireType, number);
      else reader.pos += length;
      field = {
        number,
        wireType,
        start,
        end: Math.min(from + reader.pos, to),
        isCut: from + reader.pos > to,
      };
    } catch {
      field = { number: 0, wireType: WireType.LengthDelimited, start: at, end: to };
    }
    yield field;
    at = field.end;
  }
}
