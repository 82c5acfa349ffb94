import { createRequire } from 'node:module';
import { startChildServer } from '../child/child-server';
import type { PortOption } from '../http/listen';
import type { TestServer } from '../http/recorder';
import { startRecordingProxy } from '../http/recording-proxy';
import type { StdioCommand } from './stdio/command';

const SCRIPT = createRequire(import.meta.url).resolve(
  '@modelcontextprotocol/server-everything/dist/index.js',
);

interface EverythingOptions extends PortOption {
  transport?: 'streamableHttp' | 'sse';
}

/** The reference server from npm, on SDK 1, with its own CORS headers. Streamable HTTP by default. */
export async function startEverything(options: EverythingOptions = {}): Promise<TestServer> {
  const { transport = 'streamableHttp', port } = options;
  const everything = await startChildServer(SCRIPT, [transport], { PORT: '0' });
  const proxy = await startRecordingProxy(everything, { port, cors: false });
  return { ...proxy, url: `${proxy.url}/${transport === 'sse' ? 'sse' : 'mcp'}` };
}

export function everythingStdio(): StdioCommand {
  return { command: process.execPath, args: [SCRIPT, 'stdio'] };
}
