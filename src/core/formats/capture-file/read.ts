import type { Entry } from '../../capture/capture';
import { hasBytes } from '../../capture/records';
import { encodeUtf8, fromBase64, NO_BYTES } from '../../framing/bytes';
import { Json } from '../../json/json';
import { isObject, type JsonObject } from '../../json/values';
import { counted, oneLine } from '../../model/phrases';
import { UsageError } from '../../net/usage-error';
import { NOT_TEXT } from '../input/text';
import { lineBatches, NOT_UTF8, type Line } from '../input/lines';
import type { Bytes } from '../input/peek';
import { Problems } from '../input/problems';
import type { CaptureRecording } from '../recording';
import { KnownIds } from './known-ids';
import { firstLine, RECORD_SCHEMAS, time } from './schemas';
import { FORMAT, upgraded, VERSION } from './versions';

const DAMAGED = 'Skipped as damaged';

export async function readCaptureFile(bytes: Bytes, remarks: string[]): Promise<CaptureRecording> {
  const problems = new Problems();
  const batches = lineBatches(bytes, problems);
  const [first, ...others] = ((await batches.next()).value ?? []) as Line[];
  const header = objectIn(first?.text ?? '');
  if (header?.format !== FORMAT && problems.has(NOT_UTF8)) throw new UsageError(NOT_TEXT);
  const version = versionOf(header);
  const reader = new RecordReader(version, problems);

  async function* entries(): AsyncGenerator<Entry> {
    try {
      for (const entry of reader.read(others)) yield entry;
      for await (const batch of batches) for (const entry of reader.read(batch)) yield entry;
      remarks.push(...problems.remarks, ...reader.remarks);
    } finally {
      await batches.return(undefined);
    }
  }
  return { type: 'capture', ...firstLine.parse(upgraded(header!, version)[0]), entries: entries(), remarks };
}

function versionOf(header: JsonObject | undefined): number {
  if (!header) {
    throw new UsageError(
      'The first line of this capture is cut off or spread over several. If the file was reformatted, `jq -c .` restores it.',
    );
  }
  const { version } = header;
  if (typeof version !== 'number' || !Number.isInteger(version) || version < 1) {
    const named = oneLine(typeof version === 'object' ? 'none' : (JSON.stringify(version) ?? 'none'), 20);
    throw new UsageError(
      `This capture names no valid format version (${named}). This Wirelens reads up to version ${VERSION}.`,
    );
  }
  if (version <= VERSION) return version;
  throw new UsageError(
    `This capture has format version ${version}, and this Wirelens reads up to version ${VERSION}. Update Wirelens to open it.`,
  );
}

/** Validates a capture file's lines one by one, and collects what was wrong with them. */
class RecordReader {
  readonly #knownIds = new KnownIds();
  readonly #version: number;
  readonly #problems: Problems;
  #latest = 0;
  #count = 0;
  #lastLine = 1;
  #end: JsonObject | undefined;

  constructor(version: number, problems: Problems) {
    this.#version = version;
    this.#problems = problems;
  }

  get remarks(): string[] {
    if (!this.#end) return [`The capture is cut off after line ${this.#lastLine}: its end is missing.`];
    const { count } = this.#end;
    if (typeof count !== 'number' || count === this.#count) return [];
    return [`The capture’s last line counts ${counted(count, 'record')}, but the file has ${this.#count}.`];
  }

  *read(lines: Line[]): Generator<Entry> {
    for (const { number, text } of lines) {
      this.#lastLine = number;
      const value = objectIn(text);
      if (this.#end) this.#problems.add('Skipped for coming after the end of the capture', number);
      else if (value?.type === 'end') this.#end = value;
      else {
        this.#count++;
        if (!value) this.#problems.add(DAMAGED, number);
        for (const line of value ? upgraded(value, this.#version) : []) {
          const entry = this.#entryOf(line, number);
          if (typeof entry === 'string') this.#problems.add(entry, number);
          else yield entry;
        }
      }
    }
  }

  /** Returns a line's record and bytes, or the reason to skip it. */
  #entryOf(line: JsonObject, number: number): Entry | string {
    const schema = RECORD_SCHEMAS.get(line.type);
    if (!schema) return typeof line.type === 'string' ? 'Skipped as an unknown type of record' : DAMAGED;
    const record = schema.safeParse(line).data;
    const at = time.safeParse(line.at).data;
    const bytes = hasBytes(line.type) ? bodyOf(line) : NO_BYTES;
    if (!record || at === undefined || !bytes) return DAMAGED;
    const problem = this.#knownIds.admit(record);
    if (problem) return problem;
    if (at < this.#latest)
      this.#problems.add('Given the previous record’s time, since its own is earlier', number);
    this.#latest = Math.max(at, this.#latest);
    return [Object.assign(record, { at: this.#latest }), bytes];
  }
}

/** The bytes of a record's line, or undefined if they are damaged. */
export function bodyOf({ text, base64 }: JsonObject): Uint8Array | undefined {
  if (text !== undefined) return typeof text === 'string' ? encodeUtf8(text) : undefined;
  if (base64 !== undefined) return typeof base64 === 'string' ? fromBase64(base64) : undefined;
  return NO_BYTES;
}

function objectIn(text: string): JsonObject | undefined {
  const value = Json.tryParse(text)?.value;
  return isObject(value) ? value : undefined;
}
