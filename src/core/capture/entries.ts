import type { Entry } from './capture';
import type { CaptureRecord } from './records';
import { readSegments } from './segment-store';

/** A record and the number of its bytes, which follow those of the record before it. */
export type SizedRecord = [record: CaptureRecord, length: number];

/** Puts records and segments together again, loading each segment once. */
export async function* entriesOf(
  records: AsyncIterable<SizedRecord> | Iterable<SizedRecord>,
  load: (segment: number) => Promise<Uint8Array>,
): AsyncGenerator<Entry> {
  let current: { index: number; bytes: Promise<Uint8Array> } | undefined;
  const segmentAt = (index: number): Promise<Uint8Array> =>
    (current = current?.index === index ? current : { index, bytes: load(index) }).bytes;
  let position = 0;
  for await (const [record, length] of records) {
    const bytes = new Uint8Array(length);
    await readSegments(bytes, position, segmentAt);
    position += length;
    yield [record, bytes];
  }
}
