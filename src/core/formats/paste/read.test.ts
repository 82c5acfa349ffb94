import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { UsageError } from '../../net/usage-error';
import { readPasted, skippedText } from './read';

const config = (mcpServers: object) => JSON.stringify({ mcpServers });
const local = { command: 'npx', args: ['server-fetch', 'https://c.test'] };

describe('readPasted', () => {
  it.each(['https://a.test/mcp', 'curl.test:80/curl', '[::1]:3000', 'nonsense', ''])(
    'leaves %j as it is',
    (address) => {
      expect(readPasted(` ${address}\n`).targets).toEqual([{ address, headers: [] }]);
    },
  );

  it('reads a curl command, also in its Markdown fence', () => {
    expect(readPasted('```bash\ncurl http://a.test -H "A: b"\n```').targets).toEqual([
      { address: 'http://a.test', headers: [['A', 'b']] },
    ]);
  });

  it('takes the addresses from a config, and no command', () => {
    const text = config({
      a: { url: 'https://a.test', headers: { 'X-Key': 'k', Accept: '*/*' } },
      b: {
        command: 'npx',
        args: ['-y', 'mcp-remote@latest', 'https://b.test', '--header', 'Authorization:${AUTH}'],
        env: { AUTH: 'Bearer t:1' },
      },
      local,
      off: { url: 'https://d.test', disabled: true },
      unset: { url: '${URL}' },
    });
    expect(readPasted(`// mine\n${text}`).targets).toEqual([
      { name: 'a', address: 'https://a.test', headers: [['X-Key', 'k']] },
      { name: 'b', address: 'https://b.test', headers: [['Authorization', 'Bearer t:1']] },
    ]);
    expect(readPasted('"a": {"url": "https://a.test"},').targets).toHaveLength(1);
  });

  const bridge = (...more: string[]) => ({
    command: 'npx',
    args: ['mcp-remote', 'http://localhost/', ...more],
  });

  it.each([
    ['--enable-proxy', bridge('--enable-proxy')],
    ['--resource', bridge('--resource', 'https://tenant.test')],
    ['--header-file', bridge('--header-file', 'headers.txt')],
    ['NODE_EXTRA_CA_CERTS', { ...bridge(), env: { NODE_EXTRA_CA_CERTS: 'ca.pem' } }],
    ['ssh', { command: '/usr/bin/ssh', args: ['build', 'npx', 'mcp-remote', 'http://localhost/'] }],
    ['Host header', { url: 'http://127.0.0.1/', headers: { Host: 'shop.test' } }],
  ])('refuses a server whose %s would change where or how requests go', (name, server) => {
    expect(() => readPasted(config({ server }))).toThrow(name);
  });

  it('passes over what concerns only mcp-remote itself', () => {
    const server = bridge('9696', '--allow-http', '--debug', '--transport', 'http-first');
    expect(readPasted(config({ server })).targets).toMatchObject([
      { address: 'http://localhost/', headers: [] },
    ]);
  });

  it('says which servers it leaves out, and why', () => {
    const servers = {
      a: { url: 'https://a.test' },
      b: bridge('--enable-proxy'),
      local,
      off: { disabled: true },
    };
    const { targets, skipped } = readPasted(config(servers));
    expect(targets).toHaveLength(1);
    expect(skipped.map(skippedText)).toEqual([
      expect.stringMatching(/^Server "b": .*--enable-proxy/),
      expect.stringMatching(/^Server "local": .*wirelens --config FILE/),
    ]);
  });

  it('says what to do when a config gives no target', () => {
    expect(() => readPasted(config({ local }))).toThrow('run `wirelens --config FILE`');
    expect(() => readPasted(config({ a: { url: '${input:url}' } }))).toThrow(
      'Server "a": ${input:url} has no value',
    );
  });

  it('gives a target or a one-line UsageError, whatever is pasted', () => {
    const unit = fc.constantFrom(...' \n\'"\\^`$(){}:;|&#a,'.split(''), ' -H ', ' -u ', '"url"');
    fc.assert(
      fc.property(
        fc.constantFrom('curl ', 'curl x ^ ', 'curl x ` ', '{', ''),
        fc.string({ unit }),
        (start, rest) => {
          try {
            expect(readPasted(start + rest).targets).not.toEqual([]);
          } catch (error) {
            expect(error).toBeInstanceOf(UsageError);
            expect((error as Error).message).not.toContain('\n');
          }
        },
      ),
      { seed: 1, numRuns: 2000 },
    );
  });
});
