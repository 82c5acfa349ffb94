import fc from 'fast-check';
import { expect, it } from 'vitest';
import { encodeUtf8 } from './bytes';
import { decodeFrame } from './decode';
import { createFramer, framesIn, reframe } from './framers';

const SEEDED = { seed: 20_241_105, numRuns: 200 };

function framesOf(framing, bytes, sizes = [Infinity]) {
  const frames = [];
  const framer = createFramer(framing, { frame: (frame) => frames.push(frame), extendLast() {} });
  for (let at = 0, turn = 0; at < bytes.length; turn++)
    framer.push(bytes.subarray(at, (at += sizes[turn % sizes.length])));
  framer.end();
  return frames;
}

const text = fc.string({
  unit: fc.constantFrom('\n', '\r\n', '\r', 'é', '€', '😀', 'a', '{"id":1,"result":{}}'),
});
const sizes = fc.array(fc.integer({ min: 1, max: 7 }), { minLength: 1 });

it('reads a line for each line feed, with or without a carriage return, and the rest at the end', () => {
  const frames = framesOf('lines', encodeUtf8('\ufeffa\r\n\nb\rc\nd'));
  expect(frames.map((frame) => frame.text)).toEqual(['a', '', 'b\rc', 'd']);
});

it('gives the same lines under any split of any bytes, and each again from its own bytes', () => {
  const property = fc.property(fc.oneof(text.map(encodeUtf8), fc.uint8Array()), sizes, (bytes, cuts) => {
    const frames = framesOf('lines', bytes, cuts);
    expect(frames).toEqual(framesOf('lines', bytes));
    for (const frame of frames) {
      expect(reframe('lines', bytes.subarray(frame.start, frame.end)).text).toBe(frame.text);
      expect(decodeFrame(frame)).not.toEqual([]);
    }
  });
  fc.assert(property, SEEDED);
});

it('cuts no character of stderr in two', () => {
  const property = fc.property(text, sizes, (written, cuts) => {
    const shown = framesOf('stderr', encodeUtf8(written), cuts).map((frame) => frame.text);
    expect(shown.join('').replace(/\r/g, '')).toBe(written.replace(/[\r\n]/g, ''));
  });
  fc.assert(property, SEEDED);
});

it('gives a whole stream’s frames with their places, line endings included', () => {
  const bytes = encodeUtf8(': hi\r\n\r\nevent: endpoint\r\ndata: /post\r\n\r\ndata: cut');
  expect(framesIn('sse', bytes)).toMatchObject([
    { type: 'comment', start: 0, end: 8 },
    { type: 'event', start: 8, end: 40, text: '/post', sse: { event: 'endpoint' } },
    { type: 'unfinished', start: 40, end: 49, text: 'cut' },
  ]);
});
