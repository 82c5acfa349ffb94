import type { Entry } from './capture';
import type { CaptureRecord } from './records';
import { readSegments, SEGMENT_SIZE, segmentOf } from './segment-store';

/** A record and the number of its bytes, which follow those of the record before it. */
export type SizedRecord = [record: CaptureRecord, length: number];

const NO_BYTES = new Uint8Array(0);

/** Puts records and segments together again, loading each segment once. The bytes may be a segment's own, so they must not be changed. */
export async function* entriesOf(
  records: AsyncIterable<SizedRecord> | Iterable<SizedRecord>,
  load: (segment: number) => Promise<Uint8Array>,
): AsyncGenerator<Entry> {
  let current: { index: number; bytes: Promise<Uint8Array> } | undefined;
  const segmentAt = (index: number): Promise<Uint8Array> =>
    (current = current?.index === index ? current : { index, bytes: load(index) }).bytes;
  let position = 0;
  for await (const [record, length] of records) {
    const offset = position % SEGMENT_SIZE;
    let bytes =
      length > 0 ? (await segmentAt(segmentOf(position))).subarray(offset, offset + length) : NO_BYTES;
    if (bytes.length < length) await readSegments((bytes = new Uint8Array(length)), position, segmentAt);
    position += length;
    yield [record, bytes];
  }
}
