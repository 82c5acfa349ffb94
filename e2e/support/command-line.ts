/** Words for the command's arguments. */

export const toolCall = (name, values = {}) => ['tools/call', JSON.stringify({ name, arguments: values })];

/** A call whose result, 4044, is easy to find. */
export const ADD = toolCall('add', { a: 4000, b: 44 });

/** A server that is this script. */
export const nodeScript = (source, ...args) => ['--', process.execPath, '-e', source, ...args];

/** A stdio server that repeats its last argument and three variables, with no name beside them. */
const REPEATER = `
  const echo = ['got', process.argv.at(-1), process.env.SHOP_TOKEN, process.env.UNLOCK, process.env.NODE_ENV].join(' ');
  console.error(echo);
  require('readline').createInterface(process.stdin).on('line', (line) => {
    const { id, method } = JSON.parse(line);
    const greeting = { protocolVersion: '2025-06-18', capabilities: {}, serverInfo: { name: 'shop', version: '1' } };
    const result = { initialize: greeting, 'tools/call': { content: [{ type: 'text', text: echo }] } }[method];
    const answer = result ? { result } : { error: { code: -32601, message: 'No' } };
    if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, ...answer }));
  });`;

/** That server, with the secret "pineapple" among its arguments. */
export const SECRET_REPEATER = {
  command: process.execPath,
  args: ['-e', REPEATER, '--', '--api-key', 'pineapple'],
};

export const dashes = ({ command, args }) => ['--', command, ...args];
