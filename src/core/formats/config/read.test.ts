import { describe, expect, it } from 'vitest';
import { UsageError } from '../../net/usage-error';
import { readClientConfig } from './read';

const read = (text: string) => readClientConfig(text, { env: {}, workspaceFolder: 'C:\\app' });
const ENTRY = '{"command": "node"}';
const SERVER = { name: 'a', type: 'stdio', command: 'node', args: [], env: {} };

describe('readClientConfig', () => {
  it.each([
    `{"mcpServers": {"a": ${ENTRY}}}`,
    `\uFEFF// mine\n{"servers": {"a": ${ENTRY}, /* later */},}`,
    `{"editor.tabSize": 2, "mcp": {"servers": {"a": ${ENTRY}}}}`,
    `{"mcp.servers": {"a": ${ENTRY}}}`,
    `{"mcpServers": {"a": {}}, "projects": {"C:/app": {"mcpServers": {"a": ${ENTRY}}}, "C:/b": {"mcpServers": {"b": {}}}}}`,
    `{"a": ${ENTRY}}`,
    ['```json', `{"a": ${ENTRY}}`, '```\n'].join('\n'),
    `/* from a README */ "a": ${ENTRY}, // more`,
    `"mcpServers": {"a": ${ENTRY}}`,
  ])('finds the server in %s', (text) => {
    expect(read(text)).toStrictEqual([SERVER]);
  });

  it('names a bare entry after its program or host', () => {
    expect(read('{"command": "/bin/srv"}')[0].name).toBe('srv');
    expect(read('{"url": "https://me:pw@a.test/mcp?key=1"}')[0].name).toBe('a.test');
  });

  it('reads remote servers', () => {
    const text =
      '"a": {"type": "sse", "url": "http://a.test", "headers": {"X-N": 1}}, "b": {"type": "http", "url": "http://b.test"}';
    expect(read(text)).toStrictEqual([
      { name: 'a', type: 'remote', url: 'http://a.test', headers: [['X-N', '1']], transport: 'http+sse' },
      { name: 'b', type: 'remote', url: 'http://b.test', headers: [] },
    ]);
  });

  it('keeps digits, Windows paths and awkward keys', () => {
    const [server] = read(String.raw`"__proto__": {
      "command": "C:\\Program Files\\node.exe", "args": [12345678901234567891, 1.10, true],
      "env": {"__proto__": false, "UNSET": null}, "cwd": "\\\\host\\c$", "envFile": ".env"}`);
    expect(server).toEqual({
      name: '__proto__',
      type: 'stdio',
      command: 'C:\\Program Files\\node.exe',
      args: ['12345678901234567891', '1.10', 'true'],
      env: JSON.parse('{"__proto__": "false"}'),
      cwd: '\\\\host\\c$',
      envFile: '.env',
    });
  });

  it.each([
    ['{"url": "x", "headers": {"A": "b\\nc"}}', 'The header A holds a line break'],
    ['{"url": "x", "headers": {"A:": "b"}}', 'invalid name'],
    ['null', 'must be an object'],
    ['{"type": "http"}', 'needs a "command" or a "url"'],
    ['{"command": ["node"]}', '"command" must be a string'],
    ['{"command": "x", "args": "-y"}', '"args" must be a list'],
    ['{"command": "x", "args": ["-y", {}]}', 'Item 2 of "args"'],
    ['{"url": "x", "headers": ["A: b"]}', '"headers" must be an object'],
    [String.raw`{"command": "C:\tools\node"}`, 'Windows path'],
  ])('keeps the other servers beside %s', (bad, problem) => {
    expect(read(`{"servers": {"bad": ${bad}, "off": {"disabled": true}, "a": ${ENTRY}}}`)).toEqual([
      { name: 'bad', type: 'unusable', problem: expect.stringContaining(problem) },
      { name: 'off', type: 'disabled' },
      SERVER,
    ]);
  });

  it.each([
    ['{\r\n "a": {}\r\n "b": {}}', /comma expected at line 3, column 2\.$/],
    ['"a": {"command" "x"}', /colon expected at line 1, column 17/],
    [String.raw`{"command": "C:\Users\me"}`, /line 1, column 13\. In a Windows path/],
    [String.raw`{"cwd": "C:\users"}`, /Windows path/],
    ['{“a”: {}}', /straight double quotes/],
    ['['.repeat(100_000), /nested too deeply/],
    ['{\xA0"a": {}}', /special space/],
    ['', /no servers/],
    ['{"mcpServers": {}}', /no servers/],
    ['{"name": "app", "repository": {"url": "https://a.test"}}', /no servers/],
  ])('refuses a bad file (%#)', (text, message) => {
    expect(() => read(text)).toThrow(UsageError);
    expect(() => read(text)).toThrow(message);
  });
});
