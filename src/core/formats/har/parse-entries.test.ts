import { JSONParser } from '@streamparser/json';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { encodeUtf8 } from '../../framing/bytes';
import { eachEntry } from './parse-entries';

/** The streaming parser alone, given one line at a time. */
function plainly(bytes: Uint8Array) {
  const values: unknown[] = [];
  const parser = new JSONParser({ paths: ['$.log.entries.*', '$.log._wirelens.records.*'] });
  parser.onValue = ({ value }) => values.push(structuredClone(value));
  let line = 1;
  for (let start = 0, end; start < bytes.length && !parser.isEnded; start = end) {
    end = bytes.indexOf(0x0a, start) + 1 || bytes.length;
    try {
      parser.write(bytes.subarray(start, end));
    } catch {
      break;
    }
    if (bytes[end - 1] === 0x0a) line++;
  }
  return { values, brokenLine: parser.isEnded ? undefined : line };
}

async function inChunks(bytes: Uint8Array, size: number) {
  async function* chunks() {
    for (let start = 0; start < bytes.length; start += size) yield bytes.subarray(start, start + size);
  }
  const values: unknown[] = [];
  const take = (value: unknown) => void values.push(value);
  const problem = await eachEntry(chunks(), { entry: take, record: take });
  return { values, brokenLine: problem && Number(/line (\d+)/.exec(problem)![1]) };
}

const text = fc.string({ unit: fc.constantFrom(...Array.from('"\\{}[],: \na螺🔩')), maxLength: 6 });
const item = fc.oneof(
  {
    weight: 5,
    arbitrary: fc.dictionary(text, fc.oneof(text, fc.array(fc.record({ text }), { maxLength: 2 })), {
      maxKeys: 3,
      noNullPrototype: true,
    }),
  },
  text,
  fc.nat(),
);
const items = fc.array(item, { maxLength: 4 });
const har = fc.record({
  log: fc.record({ pages: items, entries: items, _wirelens: fc.record({ records: items }) }),
});
const damage = fc.option(fc.tuple(fc.nat(), fc.constantFrom('cut', '', '"', '\\', '}', '{', ']', ',')), {
  freq: 3,
});

test('entries and broken lines are those that the streaming parser finds alone, in any layout and any chunks', async () => {
  await fc.assert(
    fc.asyncProperty(
      har,
      fc.constantFrom('', '  ', '\t'),
      fc.constantFrom('\n', '\r\n'),
      damage,
      fc.integer({ min: 1, max: 200 }),
      async (value, indent, lineEnd, harm, size) => {
        const characters = Array.from(JSON.stringify(value, undefined, indent).replaceAll('\n', lineEnd));
        if (harm?.[1] === 'cut') characters.length = harm[0] % characters.length;
        else if (harm) characters[harm[0] % characters.length] = harm[1];
        const bytes = encodeUtf8(characters.join(''));
        expect(await inChunks(bytes, size)).toEqual(plainly(bytes));
      },
    ),
    { seed: 1, numRuns: 400 },
  );
});
