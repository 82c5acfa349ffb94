import { request } from 'node:http';
import { pipeline } from 'node:stream';
import type { Listener } from './listen';
import { startRecorder, type Exchange, type RecorderOptions, type TestServer } from './recorder';

/** Records in front of a server in another process. Takes over closing it. */
export async function startRecordingProxy(upstream: Listener, options: RecorderOptions): Promise<TestServer> {
  try {
    const proxy = await startRecorder((exchange) => forward(exchange, upstream.url), options);
    return {
      ...proxy,
      async close() {
        await proxy.close();
        await upstream.close();
      },
    };
  } catch (error) {
    await upstream.close();
    throw error;
  }
}

function forward({ req, res, bytes }: Exchange, origin: string): void {
  const outgoing = request(origin, { method: req.method, path: req.url, headers: req.headers, agent: false });
  outgoing.on('response', (incoming) => {
    // A stream may stay silent for long, and its headers must not wait for the first event.
    res.writeHead(incoming.statusCode ?? 502, incoming.statusMessage, incoming.headers).flushHeaders();
    pipeline(incoming, res, () => {});
  });
  outgoing.on('error', () => res.destroy());
  res.on('close', () => outgoing.destroy());
  outgoing.end(bytes);
}
