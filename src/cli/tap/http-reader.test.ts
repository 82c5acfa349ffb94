import { Readable } from 'node:stream';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { bodyLength, HttpReader, NotHttp } from './http-reader';

it('gives a chunked body’s data and its very bytes, however it is spelled and divided', async () => {
  const chunk = fc.record({
    data: fc.string({ unit: fc.constantFrom('a', '0', '\r', '\n', '字'), minLength: 1, maxLength: 20 }),
    sizeEnd: fc.constantFrom('\r\n', '\r\n', '\r\n', '\n', ';name=value\r\n'),
  });
  await fc.assert(
    fc.asyncProperty(fc.array(chunk), fc.integer({ min: 1, max: 300 }), async (chunks, readSize) => {
      const written = chunks.map(
        ({ data, sizeEnd }) => `${Buffer.byteLength(data).toString(16)}${sizeEnd}${data}\r\n`,
      );
      const body = `${written.join('')}0\r\n\r\n`;
      const reads = [];
      for (let rest = Buffer.from(body); rest.length > 0; rest = rest.subarray(readSize))
        reads.push(rest.subarray(0, readSize));
      const pieces = [];
      for await (const piece of new HttpReader(Readable.from(reads)).body('chunked')) pieces.push(piece);
      const all = (member) => String(Buffer.concat(pieces.map((piece) => piece[member])));
      expect([all('wire'), all('data')]).toEqual([body, chunks.map(({ data }) => data).join('')]);
    }),
    { seed: 1, numRuns: 200 },
  );
});

const lengthBy = (name, ...values) => bodyLength({ headers: values.map((value) => [name, value]) }, 0);

it('takes a length from headers that agree, and chunks only as the last coding', () => {
  expect(lengthBy('Content-Length', '12 , 12', '12')).toBe(12);
  for (const values of [['12', '1'], ['1', '12'], ['12,'], [''], ['-1']])
    expect(() => lengthBy('content-length', ...values)).toThrow(NotHttp);
  expect(lengthBy('Transfer-Encoding', 'gzip', 'Chunked')).toBe('chunked');
  for (const value of ['chunked, gzip', 'unchunked']) expect(lengthBy('transfer-encoding', value)).toBe(0);
});
