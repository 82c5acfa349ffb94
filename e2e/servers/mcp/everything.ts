import { bundleOf } from '../child/bundle';
import { startChildServer } from '../child/child-server';
import type { PortOption } from '../http/listen';
import type { TestServer } from '../http/recorder';
import { startRecordingProxy } from '../http/recording-proxy';
import type { StdioCommand } from './stdio/command';

const SCRIPT = bundleOf('everything');

const HURRY = `--import=data:text/javascript,${encodeURIComponent(
  'const real = setTimeout; globalThis.setTimeout = (run, ms, ...rest) => real(run, ms === 1000 ? 100 : ms, ...rest);',
)}`;

interface Hurried {
  /** Its one-second pauses take a tenth of that: the stages of a task, and the SDK's polls of it. */
  hurried?: boolean;
}

interface EverythingOptions extends PortOption, Hurried {
  transport?: 'streamableHttp' | 'sse';
}

/** The reference server from npm, on SDK 1, with its own CORS headers. Streamable HTTP by default. */
export async function startEverything(options: EverythingOptions = {}): Promise<TestServer> {
  const { transport = 'streamableHttp', port, hurried } = options;
  const everything = await startChildServer(SCRIPT, [transport], {
    PORT: '0',
    ...(hurried && { NODE_OPTIONS: HURRY }),
  });
  const proxy = await startRecordingProxy(everything, { port, cors: false });
  return { ...proxy, url: `${proxy.url}/${transport === 'sse' ? 'sse' : 'mcp'}` };
}

export function everythingStdio({ hurried }: Hurried = {}): StdioCommand {
  return { command: process.execPath, args: [...(hurried ? [HURRY] : []), SCRIPT, 'stdio'] };
}
