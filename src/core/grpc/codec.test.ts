import { A2AService } from '@a2a-js/sdk/server/grpc';
import { ScalarType, type DescField, type DescMessage } from '@bufbuild/protobuf';
import { A2AService as LegacyService } from 'a2a-sdk-v03/server/grpc';
import fc from 'fast-check';
import { deflate, gzip } from 'pako';
import { expect, it } from 'vitest';
import { Json } from '../json/json';
import { decodeBare, decodeMessage, encodeMessage, unknownFields } from './codec';
import { MessageCutter, withoutPrefix, withPrefix } from './messages';
import { rpcAt, RPCS } from './services';
import { statusText, statusTrailers } from './status';

const SDK_METHODS = [...Object.values(A2AService), ...Object.values(LegacyService)];
const TASK = rpcAt('/lf.a2a.v1.A2AService/GetTask')!.response;
const NOT_IN_SDK = ['a2a.v1.Part.metadata', 'a2a.v1.FilePart.name', 'a2a.v1.AgentCard.icon_url'];
const WELL_KNOWN = {
  Struct: { a: [1.5, 'é', { b: true }] },
  Value: ['any'],
  Timestamp: '2027-01-02T03:04:05.678Z',
  Empty: {},
};

/** A message with every field set. `turn` picks the member of each oneof, and the value of each enum. */
function filled(type: DescMessage, turn: number): unknown {
  if (type.typeName.startsWith('google.')) return WELL_KNOWN[type.name];
  const valueOf = (field: DescField): unknown => {
    if (field.message)
      return filled(field.message, field.oneof ? Math.floor(turn / field.oneof.fields.length) : turn);
    if (field.enum) return field.enum.values[1 + (turn % (field.enum.values.length - 1))]!.name;
    return (
      { [ScalarType.BOOL]: true, [ScalarType.INT32]: 7, [ScalarType.BYTES]: 'AAH/' }[field.scalar!] ??
      field.name
    );
  };
  const members = type.fields
    .filter(({ name }) => !NOT_IN_SDK.includes(`${type.typeName}.${name}`))
    .filter((field) => !field.oneof || field.oneof.fields[turn % field.oneof.fields.length] === field)
    .map((field) => {
      const value = valueOf(field);
      return [field.jsonName, { list: [value], map: { key: value } }[field.fieldKind] ?? value];
    });
  return Object.fromEntries(members);
}

/** The names and values in a message, without what the SDKs' objects and ProtoJSON write differently. */
function leavesOf(value: unknown, key = ''): string[] {
  if (value instanceof Uint8Array) return [`${key}=${Buffer.from(value).toString('base64')}`];
  if (Array.isArray(value)) return value.flatMap((item) => leavesOf(item, key));
  if (typeof value !== 'object' || !value)
    return /^(state|status|role)$/.test(key) ? [key] : [`${key}=${String(value)}`];
  if ('$case' in value) return leavesOf(value['value'], value.$case as string);
  return Object.entries(value).flatMap(([name, member]) => leavesOf(member, name));
}

it('has the methods of both SDKs', () => {
  const paths = SDK_METHODS.map(({ path, responseStream }) => `${path} ${responseStream}`);
  expect(RPCS.map(({ path, isStreaming }) => `${path} ${isStreaming}`).sort()).toEqual(paths.sort());
});

it.each(SDK_METHODS.map((method) => [method.path, method]))(
  'agrees with the SDK on every field of %s',
  (path, sdk) => {
    for (const side of ['request', 'response']) {
      const type = rpcAt(path)![side];
      for (let turn = 0; turn < (/AgentCard|Response$/.test(type.name) ? 16 : 4); turn++) {
        const json = filled(type, turn);
        const theirs = sdk[`${side}Deserialize`](Buffer.from(encodeMessage(type, JSON.stringify(json))));
        // A field that we lack would have its default among theirs.
        expect(leavesOf(theirs).sort()).toEqual(leavesOf(json).sort());
        expect(JSON.parse(decodeMessage(type, sdk[`${side}Serialize`](theirs)))).toEqual(json);
      }
    }
  },
);

it('refuses a member that the message lacks', () => {
  expect(() => encodeMessage(TASK, '{"kind":"task"}')).toThrow('"kind" is unknown');
});

it('says where the fields are that ProtoJSON leaves out', () => {
  const bytes = Uint8Array.of(0x22, 0, 0x22, 4, 0x4a, 2, 0x68, 0x69, 0x50, 42);
  expect(decodeMessage(TASK, bytes)).toBe('{"artifacts":[{},{}]}');
  expect([...unknownFields(TASK, bytes)]).toEqual([
    { path: 'artifacts[1]', number: 9, value: '"hi"' },
    { path: '', number: 10, value: '42' },
  ]);
});

it('reads any bytes as JSON without a schema', () => {
  const property = fc.property(fc.uint8Array(), (bytes) => void JSON.parse(decodeBare(bytes)));
  fc.assert(property, { seed: 1, numRuns: 300 });
  expect(decodeBare(Uint8Array.of(8, 1, 0x12, 1, 0xff))).toBe('{"1":1,"2":{"base64":"/w=="}}');
});

it('cuts a body into the same messages however it arrives, and keeps one that is cut off', () => {
  const messages = [[], [1], [1, 2, 3, 4, 5, 6, 7]].map((bytes) => withPrefix(Uint8Array.from(bytes)));
  const body = Buffer.concat([...messages, messages[2]!.subarray(0, 8)]);
  for (let size = 1; size <= body.length; size++) {
    const cut: number[][] = [];
    const cutter = new MessageCutter((bytes, start) => cut.push([start, bytes.length]));
    for (let at = 0; at < body.length; at += size) cutter.push(body.subarray(at, at + size));
    cutter.end();
    expect(cut.join(' ')).toBe('0,5 5,6 11,12 23,8');
  }
});

it('uncompresses a message, up to a limit', () => {
  const message = new Uint8Array(2e5);
  expect(withoutPrefix(withPrefix(gzip(message), true), 'gzip', 2e5)).toHaveLength(2e5);
  expect(() => withoutPrefix(withPrefix(deflate(message), true), 'deflate', 1e5)).toThrow('over 0.1 MB');
  expect(() => withoutPrefix(withPrefix(gzip('abc').subarray(0, 14), true), 'gzip', 1e6)).toThrow(
    'Cannot be',
  );
});

it('writes a status with its details, and reads it again', () => {
  const info = { '@type': 'type.googleapis.com/google.rpc.ErrorInfo', reason: 'TASK_NOT_FOUND' };
  const status = JSON.stringify({ code: 5, status: 'NOT_FOUND', message: '100% gône', details: [info] });
  expect(JSON.parse(statusText(statusTrailers(Json.parse(status))))).toEqual(JSON.parse(status));
});
