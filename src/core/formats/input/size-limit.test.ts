import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { opened, split } from '../../../../e2e/fixtures/files';
import { lower } from '../../../../e2e/support/in-process/limits';
import { requireWithinLimit } from '../read-recording';

const PING = '{"jsonrpc":"2.0","id":1,"method":"tools/list"}';
const ENTRY = JSON.stringify({
  request: { method: 'POST', url: 'http://a.test/', postData: { text: PING } },
});
const FILES = {
  HAR: (padding) => `{"log":{"entries":[${ENTRY}${padding}]}}`,
  capture: (padding) => `{"format":"wirelens","version":1}${padding}`,
  'JSON-RPC lines': (padding) => PING + padding,
  'a saved stream': (padding) => `data: ${PING}${padding}`,
};

describe.each(Object.entries(FILES))('%s', (_format, fileWith) => {
  it.each([
    ['plain', (text) => Buffer.from(text)],
    ['gzipped', gzipSync],
  ])('is refused past the limit, %s', async (_form, packed) => {
    lower({ captureBytes: 100_000 });
    const [small, large] = [90_000, 210_000].map((size) =>
      packed(fileWith('\n'.padEnd(100).repeat(size / 100))),
    );
    const measured = (bytes) => requireWithinLimit(bytes.length, () => split(bytes));
    await expect(opened(large)).rejects.toThrow('a capture holds at most 100');
    await expect(measured(large)).rejects.toThrow('a capture holds at most 100');
    await expect(measured(small)).resolves.toBeUndefined();
    await expect(opened(small)).resolves.toBeDefined();
  });
});

it('stops at an entry of a HAR that is too large to hold', async () => {
  lower({ frameBytes: 25_000 });
  const { remarks } = await opened(`{"log":{"entries":[${ENTRY},{"comment":"${'x'.repeat(300_000)}"}]}}`);
  expect(remarks[0]).toContain('has an entry of over 100');
});
