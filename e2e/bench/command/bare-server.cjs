/** The least MCP server on stdio, so that its own start hides little of the client's. */
const RESULTS = {
  initialize: {
    protocolVersion: '2025-11-25',
    capabilities: { tools: {} },
    serverInfo: { name: 'bare', version: '1' },
  },
  'tools/list': { tools: [{ name: 'flood', description: 'Say done.', inputSchema: { type: 'object' } }] },
  'tools/call': { content: [{ type: 'text', text: 'flood done 1' }] },
};
const NOT_FOUND = { code: -32601, message: 'Method not found' };

require('node:readline')
  .createInterface(process.stdin)
  .on('line', (line) => {
    const { id, method } = JSON.parse(line);
    const outcome = RESULTS[method] ? { result: RESULTS[method] } : { error: NOT_FOUND };
    if (id !== undefined) process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', id, ...outcome })}\n`);
  });
