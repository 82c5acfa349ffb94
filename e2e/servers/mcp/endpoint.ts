import type { ServerResponse } from 'node:http';
import { startRecorder, type Exchange, type RecorderOptions, type TestServer } from '../http/recorder';

export interface EndpointOptions extends RecorderOptions {
  /** Plain texts to serve besides, by path. */
  pages?: Record<string, string>;
}

/** Serves /mcp. The recorder has consumed the body, so a POST that is not JSON is refused here, not by the SDK. */
export async function startEndpoint(
  respond: (exchange: Exchange) => unknown,
  options: EndpointOptions,
): Promise<TestServer> {
  const server = await startRecorder((exchange) => {
    const { received, res } = exchange;
    const page = options.pages?.[received.path];
    if (page !== undefined) return res.writeHead(200, { 'Content-Type': 'text/plain' }).end(page);
    if (received.path.split('?')[0] !== '/mcp') return res.writeHead(404).end();
    if (received.httpMethod === 'POST' && received.body === undefined) {
      return refuse(res, 400, -32700, 'Body is not JSON');
    }
    return respond(exchange);
  }, options);
  return { ...server, url: `${server.url}/mcp` };
}

export function refuse(res: ServerResponse, status: number, code: number, message: string): void {
  res.writeHead(status, { 'Content-Type': 'application/json' });
  res.end(JSON.stringify({ jsonrpc: '2.0', id: null, error: { code, message } }));
}
