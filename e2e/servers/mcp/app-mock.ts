import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { answering, greeting, mcpMock, sendError, sendResult, textResult } from '../../support/wire';

export const APP_URI = 'ui://mock/app';

const tool = (name, ui) => ({ name, inputSchema: { type: 'object' }, _meta: { ui } });

/** A server whose tool `show` has this app. `content` goes into the resource, and `handlers` take over methods. */
export const appMock = (content, handlers = {}) =>
  mcpMock({
    initialize: answering(greeting({ capabilities: { tools: {}, resources: {} } })),
    'resources/list': answering({ resources: [] }),
    'tools/list': answering({
      tools: [
        tool('show', { resourceUri: APP_URI }),
        tool('refresh', { visibility: ['app'] }),
        tool('broken', {}),
        tool('secret', { visibility: ['model'] }),
      ],
    }),
    'tools/call': (received, res) =>
      received.body.params.name === 'broken'
        ? sendError(res, received, -32050, 'Broken')
        : sendResult(res, received, textResult(`${received.body.params.name} done`)),
    'resources/read': answering({
      contents: [{ uri: APP_URI, mimeType: 'text/html;profile=mcp-app', text: '<p>An app', ...content }],
    }),
    ...handlers,
  });

/** One of the example servers of MCP Apps, as an entry of a config. */
export function officialAppServer(name) {
  const main = createRequire(import.meta.url).resolve(`@modelcontextprotocol/server-${name}`);
  return { command: process.execPath, args: [join(dirname(main), 'index.js'), '--stdio'] };
}
