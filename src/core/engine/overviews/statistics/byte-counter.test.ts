import fc from 'fast-check';
import { expect, it } from 'vitest';
import { reframe } from '../../../framing/framers';
import { socketHeaderBytes, sseBytes } from './byte-counter';

it('measures an event’s data as the parser reads it', () => {
  const line = fc.constantFrom(
    'data: é€',
    'data:x',
    'data:  y',
    'data:',
    'data',
    'database: 1',
    'id: 7',
    ': hi',
  );
  fc.assert(
    fc.property(fc.array(line), fc.constantFrom('\n', '\r\n', '\r'), (lines, end) => {
      const event = Buffer.from(['event: message', ...lines, '', ''].join(end));
      const among = Buffer.concat([Buffer.from('data: before\n\n'), event, Buffer.from('data: after')]);
      expect(sseBytes(among, 14, 14 + event.length).data).toBe(
        Buffer.byteLength(reframe('sse', event).text ?? ''),
      );
    }),
  );
});

it('sizes a WebSocket frame’s header by its payload and its mask', () => {
  expect([125, 126, 65_535, 65_536].map((size) => socketHeaderBytes(size, 'server'))).toEqual([2, 4, 4, 10]);
  expect(socketHeaderBytes(1, 'client')).toBe(6);
});
