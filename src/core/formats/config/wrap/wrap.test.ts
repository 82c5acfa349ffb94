import fc from 'fast-check';
import { expect, it } from 'vitest';
import { CLIENTS } from '../clients';
import { writtenEntries } from '../read';
import { parseConfig } from '../syntax';
import { FIRST_PORT } from './addresses';
import { ConfigText } from './config-text';
import { unwrapConfig, wrapConfig } from './wrap';

const launcher = { node: 'C:\\Program Files\\nodejs\\node.exe', script: 'C:\\it’s\\wirelens.js' };
const home = { folder: '/state', isUsual: true };
const ports = new Map();
function portFor(target) {
  const port = FIRST_PORT + ports.size;
  ports.set(port, target);
  return Promise.resolve(port);
}
const wrap = async (text, more = {}) =>
  wrapConfig(await ConfigText.read(text), { client: CLIENTS.generic, launcher, home, ports, ...more });
const unwrap = async (text) => unwrapConfig(await ConfigText.read(text), ports).text;
const entriesOf = async (text) => writtenEntries(await parseConfig(text)).map(({ entry }) => entry);
const tap = (name, ...options) => [launcher.script, 'tap', '--name', name, ...options, '--'];
const listed = (entry, name = 'a') => JSON.stringify({ mcpServers: { [name]: entry } });
const wrapped = async (entry, more = {}, name = 'a') =>
  (await entriesOf((await wrap(listed(entry, name), more)).text))[0];

const oneOf = fc.constantFrom;
const joined = (...parts) =>
  fc
    .tuple(...parts.map((part) => (typeof part === 'string' ? fc.constant(part) : part)))
    .map((texts) => texts.join(''));
const commas = (item, gap) =>
  fc.oneof(
    gap,
    joined(
      fc.array(joined(gap, item, gap), { minLength: 1, maxLength: 3 }).map(String),
      fc.oneof(fc.constant(''), joined(',', gap)),
    ),
  );
const shuffled = (members, separator) =>
  fc
    .tuple(...members)
    .chain((texts) => fc.shuffledSubarray(texts, { minLength: texts.length }))
    .map((texts) => texts.filter(Boolean).join(separator));
const maybe = (part) => fc.oneof(fc.constant(''), part, part);

function jsonConfig() {
  const gap = oneOf('', '', ' ', '\t ', '\n  ', '\r\n\t', '\r', ' /* a, ] "b" */ ', ' // c, --\n');
  const word = oneOf(
    '"npx"',
    '"${env:BIN}/x"',
    '"C:\\\\a b\\\\x.cmd"',
    '"\\u0041\\/é😀"',
    '"--"',
    '"a, // b"',
  );
  const member = (key, value) => joined(gap, `"${key}"`, gap, ':', gap, value, gap);
  const args = maybe(member('args', joined('[', commas(fc.oneof(word, oneOf('1.50')), gap), ']')));
  const launch = (key) =>
    joined(
      '{',
      shuffled([member(key, word), args, maybe(member('env', '{"command":"x"}'))], ','),
      oneOf('', ','),
      '}',
    );
  const url = oneOf('"https://h.example/mcp?k=${K}"', '"HTTP:\\/\\/[::1]:80\\/x"', '"wss://h.example"');
  const entry = fc.oneof(
    launch('command'),
    launch('command'),
    joined('{', member('command', launch('path')), '}'),
    joined('{', member('url', url), '}'),
  );
  const servers = joined('{', member('a', entry), ',', member('b c', entry), '}');
  return fc.oneof(
    joined(gap, '{', member('mcpServers', servers), '}', gap),
    joined('{"projects":{"/p":{', member('mcpServers', servers), '}}}'),
    joined('```json\n', member('context_servers', servers), '\n```'),
  );
}

function tomlConfig(end) {
  const space = oneOf('', ' ', '\t ');
  const gap = oneOf('', ' ', `${end}  `, ` # a, ] "b"${end}`);
  const word = oneOf('"npx"', "'C:\\a b\\x.cmd'", '"\\u0041é # x"', `"""${end}uvx"""`, '"--"');
  const pair = (key, value) => joined(space, key, space, '=', space, value, space);
  const list = joined('[', commas(word, gap), ']');
  const line = (key, value) => joined(pair(key, value), oneOf('', '# note'));
  const lines = (prefix) =>
    shuffled([line(`${prefix}command`, word), maybe(line(`${prefix}args`, list))], end);
  const inline = joined('{', shuffled([pair("'command'", word), maybe(pair('args', list))], ','), '}');
  return joined(
    `[mcp_servers]${end}`,
    lines('"a.b" . '),
    end,
    line('c', inline),
    end,
    line('d.url', oneOf("'https://h.example/mcp'")),
    `${end}[mcp_servers.e]${end}`,
    lines(''),
    oneOf('', end),
  );
}

it('wraps every spelling once, keeps what each entry means, and unwraps to the same text', async () => {
  const property = fc.asyncProperty(
    fc.oneof(jsonConfig(), oneOf('\n', '\r\n').chain(tomlConfig)),
    async (text) => {
      ports.clear();
      const once = await wrap(text, { portFor });
      expect(once.outcomes.filter(({ state }) => state !== 'changed')).toEqual([]);
      const expected = (await entriesOf(text)).map((entry, i) => {
        const { name, port } = once.outcomes[i];
        if (entry.url)
          return {
            url: entry.url.replace(
              /^(http|ws)s?:\/\/[^/]+/i,
              (_, scheme) => `${scheme.toLowerCase()}://127.0.0.1:${port}`,
            ),
          };
        const tapped = (launch, key) => ({
          ...launch,
          [key]: launcher.node,
          args: [...tap(name), launch[key], ...(launch.args ?? [])],
        });
        return entry.command.path ? { command: tapped(entry.command, 'path') } : tapped(entry, 'command');
      });
      expect(await entriesOf(once.text)).toEqual(expected);
      expect((await wrap(once.text, { portFor })).text).toBe(once.text);
      expect(await unwrap(once.text)).toBe(text);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 150 });
});

it.each([
  '{"projects":{"/p":{"mcpServers":{"a":{"env":{"NODE_OPTIONS" : "--inspect"},"command":"node"}}}}}',
  '[mcp_servers.a]\ncommand = "node"\nenv.NODE_OPTIONS = "--inspect"',
  '[mcp_servers.a]\ncommand = "node"\n[mcp_servers.a.env]\n"NODE_OPTIONS" = "--inspect"',
])('keeps NODE_OPTIONS from the tap’s own Node: %j', async (config) => {
  const { text } = await wrap(config);
  expect((await entriesOf(text))[0].env).toEqual({ WIRELENS_SERVER_NODE_OPTIONS: '--inspect' });
  expect(await unwrap(text)).toBe(config);
});

it('keeps what the user or the client changed in between', async () => {
  const { text } = await wrap(
    '{"mcpServers": {"a": {"command": "npx", "args": ["x"]}, "b": {"command": "uvx"}}}',
  );
  const edited = text
    .replace('"--", "npx", "x"', '"--save", "f", /* mine */ "--", "bunx", "x", "-v"')
    .replace('"uvx"', '"uvx", "y"')
    .replace(/}}$/, ', "c": {"command": "new"}}}');
  expect(await unwrap(edited)).toBe(
    '{"mcpServers": {"a": {"command": "bunx", "args": [/* mine */"x", "-v"]}, "b": {"command": "uvx", "args": ["y"]}, "c": {"command": "new"}}}',
  );

  const saved = (json) => JSON.stringify(JSON.parse(json), null, 2);
  const before =
    '{"mcpServers": {"a": {"command": "npx", "args": ["x"]}, "b": {"command": "uvx", "args": []}}}';
  expect(await unwrap(saved((await wrap(before)).text))).toBe(saved(before));
});

it('gives the tap the options that the client and the entry call for', async () => {
  expect((await wrapped({ command: 'npx -y x', args: ['z'] }, { client: CLIENTS.cursor })).args).toEqual([
    ...tap('a', '--caller', 'Cursor', '--split'),
    'npx -y x',
    'z',
  ]);
  expect((await wrapped({ command: 'x', env: { HOME: '/other' } })).args).toEqual([
    ...tap('a', '--home', '/state'),
    'x',
  ]);
  expect((await wrapped({ command: 'x' }, {}, '--')).args.slice(2)).toEqual(['--name=--', '--', 'x']);
  expect((await wrapped({ command: 'x' }, {}, `$${'n'.repeat(200)}`)).args[3]).toBe(`_${'n'.repeat(99)}`);
});

it('follows Node and Wirelens when they move, and leaves the user’s own taps alone', async () => {
  const moved = { node: '/new/node', script: '/new/wirelens.js' };
  const again = await wrap((await wrap(listed({ command: 'x' }))).text, { launcher: moved });
  expect(again).toEqual({
    ...(await wrap(listed({ command: 'x' }), { launcher: moved })),
    outcomes: [{ name: 'a', state: 'moved' }],
  });

  const own = listed({ command: 'npx', args: ['-y', 'wirelens@latest', 'tap', '--', 'x'] });
  expect([(await wrap(own)).text, await unwrap(own)]).toEqual([own, own]);
});

it.each([
  [{ command: 'x', args: '-y' }, /must be a list/],
  [{ command: ['x'] }, /must be a string/],
  [{ command: 'cd a && x' }, /needs a shell/],
  [{ url: 'https://${HOST}/mcp' }, /no variable/],
  [{ url: 'https://me:secret@h.example/mcp' }, /password/],
  [{ url: 'http://127.0.0.1:17400/mcp' }, /no record of it/],
  [{ command: 'node', dev: { debug: { type: 'node' } } }, /debug the tap/],
  [{ source: 'extension' }, /no "command"/],
  [null, /no "command"/],
])('skips %j, and says why', async (entry, problem) => {
  expect(await wrap(listed(entry), { client: CLIENTS.zed, portFor })).toEqual({
    text: listed(entry),
    outcomes: [{ name: 'a', state: 'skipped', problem: expect.stringMatching(problem) }],
  });
});
