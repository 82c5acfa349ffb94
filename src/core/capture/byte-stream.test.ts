import fc from 'fast-check';
import { expect, it } from 'vitest';
import { ByteStream } from './byte-stream';
import { SEGMENT_SIZE, SegmentStore } from './segment-store';

it('reads any range of bodies whose chunks are interleaved across segments', async () => {
  const chunk = fc.record({ body: fc.nat(1), size: fc.oneof(fc.nat(9), fc.nat(900_000)) });
  await fc.assert(
    fc.asyncProperty(fc.array(chunk, { maxLength: 8 }), fc.nat(), fc.nat(), async (chunks, from, length) => {
      const store = new SegmentStore();
      const bodies = [0, 1].map(() => ({ stream: new ByteStream(store), written: [] }));
      chunks.forEach(({ body, size }, index) => {
        const bytes = Buffer.alloc(size, `${index} abcdefghijk`);
        bodies[body].stream.append(bytes);
        bodies[body].written.push(bytes);
      });
      for (const { stream, written } of bodies) {
        const whole = Buffer.concat(written);
        const start = from % (whole.length + 1);
        expect(whole.subarray(start, start + length).equals(await stream.read(start, length))).toBe(true);
      }
    }),
    { seed: 2, numRuns: 60 },
  );
});

it('gives a view only of a range that lies in one chunk and in one segment that is in memory', () => {
  const store = new SegmentStore();
  const [body, other] = [new ByteStream(store), new ByteStream(store)];
  const viewed = (start, length) =>
    body.view(start, length) && Buffer.from(body.view(start, length)).toString();
  body.append(Buffer.from('abc'));
  other.append(new Uint8Array(SEGMENT_SIZE - 5));
  body.append(Buffer.from('defgh'));
  expect([viewed(1, 2), viewed(3, 2), viewed(5, 3)]).toEqual(['bc', 'de', 'fgh']);
  expect([viewed(2, 2), viewed(4, 2), viewed(7, 2)]).toEqual([undefined, undefined, undefined]);
  store.release(0, async () => new Uint8Array(SEGMENT_SIZE));
  expect([viewed(1, 2), viewed(5, 3)]).toEqual([undefined, 'fgh']);
});
