import { answering, greeting, mcpMock, sendError, sendResult, textResult } from '../../support/wire';
import { startRecorder } from '../http/recorder';
import { acceptSockets } from '../http/sockets';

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

/** One of the example servers of MCP Apps. On a WebSocket, it needs no process of its own. */
export async function startOfficialApp(name) {
  const { createServer } = await import(`@modelcontextprotocol/server-${name}`);
  const { onUpgrade } = acceptSockets('/mcp', 'mcp', (peer) => {
    const transport = {
      start: async () => peer.onText(({ body }) => transport.onmessage(body)),
      send: async (message) => peer.socket.send(JSON.stringify(message)),
      close: async () => peer.socket.close(),
    };
    void createServer().connect(transport);
  });
  const server = await startRecorder(({ res }) => res.writeHead(404).end(), { cors: true, onUpgrade });
  return { ...server, url: `${server.url.replace('http', 'ws')}/mcp` };
}
