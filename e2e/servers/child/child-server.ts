import { fork } from 'node:child_process';
import type { Listener } from '../http/listen';

/** Runs a server's script in a process of its own, held to loopback, and resolves once it listens. */
export async function startChildServer(
  script: string | URL,
  args: string[],
  env: Record<string, string> = {},
): Promise<Listener> {
  const child = fork(script, args, {
    // `--import tsx` is resolved from the working directory.
    cwd: new URL('.', import.meta.url),
    execArgv: ['--import', 'tsx', '--import', new URL('preload.ts', import.meta.url).href],
    // Not inherited: server-everything has a tool that hands out its environment.
    env: { PATH: process.env.PATH, ...env },
    stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
  });
  let stderr = '';
  child.stderr?.on('data', (chunk: Buffer) => (stderr += chunk.toString()));
  const exited = new Promise((resolve) => child.once('exit', resolve));

  const port = await new Promise<number>((resolve, reject) => {
    child.once('message', resolve);
    child.once('error', reject);
    child.once('close', () => reject(new Error(`${String(script)} ended before it listened:\n${stderr}`)));
  });
  return {
    url: `http://127.0.0.1:${port}`,
    async close() {
      child.kill();
      await exited;
    },
  };
}
