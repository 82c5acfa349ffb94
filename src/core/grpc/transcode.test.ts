import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { decodeByLibrary, encodeLoosely } from './codec';
import { rpcAt } from './services';
import { transcode } from './transcode';

const STREAMS = ['lf.a2a.v1', 'a2a.v1'].map(
  (name) => rpcAt(`/${name}.A2AService/SendStreamingMessage`)!.response,
);

const text = fc.oneof(fc.string({ unit: 'binary' }), fc.constantFrom('', '\ufeffa"b\\\n\0', '你好 😀'));
const key = fc.constantFrom('a', 'b', 'é"', 'Aa', 'BB', '7', '', 'long key');
const struct = fc.dictionary(key, fc.oneof(text, fc.jsonValue({ maxDepth: 2 })), { maxKeys: 2 });
const some = (members) => fc.record(members, { requiredKeys: [] });
const parts = fc.array(
  fc.oneof(some({ text, metadata: struct }), fc.record({ data: fc.record({ data: struct }) })),
  { maxLength: 2 },
);
const timestamp = fc
  .tuple(fc.integer({ min: -9, max: 2e9 }), fc.constantFrom('', '.250', '.000007', '.123456789'))
  .map(([seconds, fraction]) => new Date(seconds * 1000).toISOString().replace('.000', fraction));
const message = some({ messageId: text, role: fc.constantFrom('ROLE_AGENT', 9), parts, content: parts });
const status = some({ state: fc.constant('TASK_STATE_WORKING'), message, timestamp });
const artifact = some({ artifactId: text, parts, extensions: fc.array(text, { maxLength: 2 }) });
const event = fc.oneof(
  fc.record({ statusUpdate: some({ taskId: text, status, metadata: struct }) }),
  fc.record({ artifactUpdate: some({ contextId: text, artifact, append: fc.boolean() }) }),
);
const encoded = fc
  .tuple(fc.constantFrom(...STREAMS), event)
  .map(([type, json]) => [type, encodeLoosely(type, JSON.stringify(json))]);

/** Returns the share of the cases that it took. */
function expectSameAsLibrary(cases, numRuns) {
  let taken = 0;
  const same = fc.property(cases, ([type, bytes]) => {
    const json = transcode(type, bytes);
    if (json !== undefined) expect(json).toBe(decodeByLibrary(type, bytes));
    if (json !== undefined) taken++;
  });
  fc.assert(same, { seed: 20270102, numRuns });
  return taken / numRuns;
}

describe('transcoding', () => {
  it('gives the library’s text for what an encoder writes', () => {
    expect(expectSameAsLibrary(encoded, 300)).toBeGreaterThan(0.3);
  });

  it('gives that text or none, if a byte is changed or the end is cut off', () => {
    const byte = fc.oneof(fc.constantFrom(0, 1, 0x0a, 0x12, 0x1a, 0x61, 0x80), fc.nat(255));
    const damaged = fc.tuple(encoded, fc.nat(), fc.option(byte)).map(([[type, bytes], at, value]) => {
      const index = at % bytes.length;
      return [type, value === null ? bytes.subarray(0, index) : bytes.with(index, value)];
    });
    expect(expectSameAsLibrary(damaged, 600)).toBeGreaterThan(0.03);
  });

  it.each([
    ['two members of a oneof', '1a002200'],
    ['a field twice', '1a060a01610a0162'],
    ['fields out of order', '1a061201610a0162'],
    ['a default that was sent', '1a020a00'],
    ['a key twice', '1a1422120a070a0161120220010a070a016112022000'],
  ])('leaves %s to the library', (_name, hex) => {
    expect(transcode(STREAMS[0], Buffer.from(hex, 'hex'))).toBeUndefined();
    expect(() => decodeByLibrary(STREAMS[0], Buffer.from(hex, 'hex'))).not.toThrow();
  });
});
