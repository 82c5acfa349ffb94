import { createRequire } from 'node:module';
import { startChildServer } from '../child/child-server';
import type { PortOption } from '../http/listen';
import type { TestServer } from '../http/recorder';
import { startRecordingProxy } from '../http/recording-proxy';

/** The reference server from npm, on SDK 1 over Streamable HTTP, with its own CORS headers. */
export async function startEverything({ port }: PortOption = {}): Promise<TestServer> {
  const script = createRequire(import.meta.url).resolve(
    '@modelcontextprotocol/server-everything/dist/index.js',
  );
  const everything = await startChildServer(script, ['streamableHttp'], { PORT: '0' });
  const proxy = await startRecordingProxy(everything, { port, cors: false });
  return { ...proxy, url: `${proxy.url}/mcp` };
}
