import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { collect, opened, split } from '../../../../e2e/fixtures/files';
import { gunzip } from './gunzip';
import { decodeTextFile } from './text';

const utf16 = (text) => Buffer.from(text, 'utf16le');
const windows1252 = (text) => Buffer.from(text, 'latin1');

const READABLE = [
  ['UTF-8', (text) => Buffer.from(text)],
  ['UTF-8 with a mark', (text) => Buffer.from(`\uFEFF${text}`)],
  ['UTF-16 LE with a mark', (text) => utf16(`\uFEFF${text}`)],
  ['UTF-16 BE with a mark', (text) => utf16(`\uFEFF${text}`).swap16()],
];
const UNMARKED = [
  ['UTF-16 LE without a mark', utf16],
  ['UTF-16 BE without a mark', (text) => utf16(text).swap16()],
];
const REFUSAL = /not UTF-8.*Save it as UTF-8/;

describe('a config', () => {
  it.each(READABLE)('is read in %s', (_name, encode) => {
    for (const text of ['{"café": "日本語 一 🙂"}\r\n', '']) expect(decodeTextFile(encode(text))).toBe(text);
  });

  it.each([
    ...UNMARKED,
    ['Windows-1252', windows1252],
    ['invalid UTF-16', (text) => utf16(`\uFEFF\uD800${text}`)],
  ])('is refused in %s', (_name, encode) =>
    expect(() => decodeTextFile(encode('NAME=café\n'))).toThrow(REFUSAL),
  );
});

const CAPTURE = readFileSync('e2e/fixtures/capture-v1.wirelens', 'utf8');
const call = (name) => JSON.stringify({ jsonrpc: '2.0', id: name, method: 'tools/call', params: { name } });
const entry = (name) =>
  JSON.stringify({ request: { method: 'POST', url: 'http://a.test/', postData: { text: call(name) } } });
const event = (name) => `data: {"jsonrpc":"2.0","id":"${name}","result":{}}\n\n`;
const captureLine = (name, exchange) =>
  JSON.stringify({
    at: 0,
    type: 'request',
    connection: 'c',
    exchange,
    cause: {},
    method: 'POST',
    url: 'http://a.test/',
    headers: [],
    text: call(name),
  });

/** Each has the message "plain", and then one with the given name. */
const FILES = {
  'a capture': (name) =>
    [
      '{"format":"wirelens","version":1}',
      '{"at":0,"type":"connection","connection":"c","address":"http://a.test/","route":"direct","blindSpots":[]}',
      captureLine('plain', 1),
      captureLine(name, 2),
    ].join('\n'),
  'a HAR': (name) => `{"log":{"entries":[\n${entry('plain')},\n${entry(name)}]}}`,
  'a log': (name) => `${call('plain')}\n${call(name)}\n`,
  'a saved stream': (name) => event('plain') + event(name),
};

async function shownIn(bytes) {
  const app = await opened(bytes, [3]);
  return { text: (await app.rows()).map(({ text }) => text).join(), remarks: app.remarks.join(' ') };
}

describe.each(Object.entries(FILES))('%s', (_format, fileWith) => {
  it.each(READABLE)('is read in %s, also if it is cut off inside a character', async (_name, encode) => {
    const file = fileWith('café🙂');
    expect((await shownIn(encode(file))).text).toContain('café🙂');
    const cut = await shownIn(encode(file.slice(0, file.indexOf('🙂') + 2)).subarray(0, -1));
    expect(cut).toEqual({
      text: expect.stringContaining('plain'),
      remarks: expect.not.stringContaining('UTF-8'),
    });
  });

  it.each(UNMARKED)('is refused in %s', (_name, encode) =>
    expect(opened(encode(fileWith('café')))).rejects.toThrow(REFUSAL),
  );

  it('shows what it can in Windows-1252, and says how to read the rest', async () => {
    const { text, remarks } = await shownIn(windows1252(fileWith('café')));
    expect([text.includes('plain'), text.includes('café')]).toEqual([true, false]);
    expect(remarks).toMatch(/not UTF-8.*save (it|the file) as UTF-8/);
  });
});

it.each([
  ['a capture’s first line', CAPTURE.replace('{', '{"comment":"café",').replace(/[^\0-\xff]/g, '')],
  ['a log’s only message', call('café')],
  ['a last line that seems cut off inside a character', `${call('café')} café`],
])('refuses a file if %s is not UTF-8', (_name, text) =>
  expect(opened(windows1252(text))).rejects.toThrow(REFUSAL),
);

describe('gzip', () => {
  it.each(Object.entries(FILES))('reports a wrong checksum after %s', async (_format, fileWith) => {
    const packed = gzipSync(fileWith('x'.repeat(200_000)));
    const { remarks } = await opened(packed.fill(0, packed.length - 8, packed.length - 4));
    expect(remarks).toContainEqual(expect.stringContaining('The compressed data is cut off or damaged'));
  });

  const MEMBER = gzipSync('one line\n');
  const wrongChecksum = Buffer.from(MEMBER).fill(0, MEMBER.length - 8, MEMBER.length - 4);

  it.each([
    ['two members', Buffer.concat([MEMBER, MEMBER]), 2, false],
    ['no trailer', MEMBER.subarray(0, -8), 1, true],
    ['a wrong checksum', wrongChecksum, 1, true],
    ['bytes after its end', Buffer.concat([MEMBER, Buffer.from('more')]), 1, true],
  ])('with %s gives all its text, however it is split', async (_name, bytes, lines, isDamaged) => {
    for (const size of [1, MEMBER.length, 1000]) {
      let wasReported = false;
      const pieces = await collect(gunzip(split(bytes, [size]), () => (wasReported = true)));
      expect([String(Buffer.concat(pieces)), wasReported]).toEqual(['one line\n'.repeat(lines), isDamaged]);
    }
  });
});
