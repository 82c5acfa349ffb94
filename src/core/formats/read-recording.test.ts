import { gzipSync } from 'node:zlib';
import { expect, it } from 'vitest';
import { collect, split } from '../../../e2e/fixtures/files';
import { UsageError } from '../net/usage-error';
import { readRecording } from './read-recording';

it.each([
  ['', 'empty'],
  ['\uFEFF \r\n', 'empty'],
  [gzipSync(''), 'empty'],
  [Buffer.of(0x1f, 0x8b, 1, 2, 3), 'too damaged'],
  ['name,age\nAda,36', 'not a file that Wirelens reads'],
  ['{"method":"GET","id":1}', 'not a file that Wirelens reads'],
  ['id: 7\nname: YAML', 'not a file that Wirelens reads'],
  ['{"a":'.repeat(50_000), 'not a file that Wirelens reads'],
  ['PK\x03\x04', 'zip'],
  ['{"resourceSpans":[]}', 'OTLP'],
  ['// mine\n{"mcpServers":{"a":{}}}', 'configuration'],
  ['{"log":{"entries":[]}}', 'no MCP or A2A traffic'],
  ['{\n"format":"wirelens",\n"version":1}', 'reformatted'],
  ['{"format":"wirelens"}', 'no valid format version'],
  ['{"at":0,"type":"accept","exchange":1}', 'lost its first line'],
])('refuses file %#, and says why', async (content, words) => {
  const error = await readRecording(split(content)).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(UsageError);
  expect(error.message).toContain(words);
});

it.each([
  ['{"format":"wirelens","version":99}\n', 'refused'],
  ['no JSON\n', 'refused'],
  ['{"format":"wirelens","version":1}\n', 'capture'],
  ['{"jsonrpc":"2.0","method":"tools/list","id":1}\n', 'traffic'],
  ['data: {}\n\n', 'traffic'],
])('decides on %j without reading to the end', async (line, expected) => {
  let isClosed = false;
  async function* endless() {
    try {
      for (;;) yield Buffer.from(line.repeat(100));
    } finally {
      isClosed = true;
    }
  }
  const { type } = await readRecording(endless()).catch(() => ({ type: 'refused' }));
  expect([type, isClosed]).toEqual([expected, expected === 'refused']);
});

it('does not take a failure to read for damage', async () => {
  async function* failing() {
    yield gzipSync(`{"format":"wirelens","version":1}${'\n'.repeat(200_000)}`).subarray(0, -8);
    throw new Error('The disk is gone.');
  }
  await expect(readRecording(failing()).then(({ entries }) => collect(entries))).rejects.toThrow('disk');
});
