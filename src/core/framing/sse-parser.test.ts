import { createParser } from 'eventsource-parser';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { encodeUtf8 } from './bytes';
import { decodeFrame } from './decode';
import { reframe } from './framers';
import { SseParser } from './sse-parser';

const RUNS = { seed: 20260728, numRuns: 1000 };

function parse(chunks) {
  const frames = [];
  const parser = new SseParser({
    frame: (frame) => frames.push(frame),
    extendLast: (end) => (frames.at(-1).end = end),
  });
  for (const chunk of chunks) parser.push(chunk);
  parser.end();
  return frames;
}

const byteByByte = (text) => parse(Array.from(encodeUtf8(text), (byte) => Uint8Array.of(byte)));

function split(bytes, cuts) {
  const edges = [0, ...cuts.map((cut) => cut % (bytes.length + 1)).sort((a, b) => a - b), bytes.length];
  return edges.slice(1).map((end, index) => bytes.subarray(edges[index], end));
}

const piece = fc.constantFrom(
  'data',
  'data:',
  'data: ',
  'event: ',
  'id: ',
  'retry: ',
  ':',
  ' ',
  '7',
  'x',
  'é',
  '😀',
  '\0',
  '\n',
  '\n\n',
  '\r',
  '\r\n',
  '\r\n\r\n',
);
const stream = fc.array(piece, { maxLength: 40, size: 'max' }).map((pieces) => pieces.join(''));

describe('the SSE parser', () => {
  it.each(['\n', '\r\n', '\r'])(
    'joins data lines that end in %j, and knows the bytes of the event',
    (eol) => {
      const text = `event: tick${eol}data: é${eol}data:  b${eol}id: 4${eol}${eol}`;
      expect(byteByByte(text)).toEqual([
        {
          type: 'event',
          start: 0,
          end: encodeUtf8(text).length,
          text: 'é\n b',
          sse: { event: 'tick', id: '4' },
        },
      ]);
    },
  );

  it('drops only the first byte-order mark', () => {
    const [first, second] = byteByByte('\ufeffdata: a\n\n\ufeffdata: b\n\n');
    expect(first.text).toBe('a');
    expect(second).toMatchObject({ text: undefined, sse: { stray: '\ufeffdata: b' } });
  });

  it('reports a comment without waiting for a blank line, and gives it one that follows', () => {
    expect(byteByByte(': a\n: b\r\n\r\n')).toMatchObject([
      { type: 'comment', text: ': a', start: 0, end: 4 },
      { type: 'comment', text: ': b', start: 4, end: 11 },
    ]);
  });

  it('keeps the id and retry of a priming event', () => {
    expect(byteByByte('id: p1\nretry: 2000\ndata: \n\n')).toMatchObject([
      { text: '', sse: { id: 'p1', retry: 2000 } },
    ]);
  });

  it.each(['data: {"a":1}', 'data: {"a":1}\n'])('marks %j as unfinished', (text) => {
    expect(byteByByte(text)).toMatchObject([{ type: 'unfinished', text: '{"a":1}', end: text.length }]);
  });

  it('gives the same frames under any split of any bytes, and none fails to decode by throwing', () => {
    const bytes = fc.oneof(stream.map(encodeUtf8), fc.uint8Array({ maxLength: 60 }));
    fc.assert(
      fc.property(bytes, fc.array(fc.nat()), (whole, cuts) => {
        const frames = parse(split(whole, cuts));
        expect(frames).toEqual(parse([whole]));
        for (const frame of frames) expect(decodeFrame(frame)).not.toHaveLength(0);
      }),
      RUNS,
    );
  });

  it('dispatches the same events as eventsource-parser', () => {
    fc.assert(
      fc.property(stream, (text) => {
        const expected = [];
        // The oracle holds a final CR back, so the stream ends in a comment.
        const ended = `${text}:\n`;
        createParser({ onEvent: ({ event, data, id }) => expected.push({ event, data, id }) }).feed(ended);
        const events = parse([encodeUtf8(ended)]).filter(
          (frame) => frame.type === 'event' && frame.text !== undefined,
        );
        expect(
          events.map(({ text: data, sse }) => ({ event: sse.event || undefined, data, id: sse.id })),
        ).toEqual(expected);
      }),
      RUNS,
    );
  });

  it('finds each frame again in its own bytes', () => {
    fc.assert(
      fc.property(stream.map(encodeUtf8), (bytes) => {
        for (const { type, text, start, end } of parse([bytes])) {
          expect(reframe('sse', bytes.subarray(start, end))).toMatchObject({ type, text });
        }
      }),
      RUNS,
    );
  });
});
