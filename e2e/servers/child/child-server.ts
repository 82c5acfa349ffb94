import { fork } from 'node:child_process';
import { pathToFileURL } from 'node:url';
import type { Listener } from '../http/listen';
import { bundleOf } from './bundle';

/** Runs a server's script in a process of its own, held to loopback, and resolves once it listens. */
export async function startChildServer(
  script: string,
  args: string[],
  env: Record<string, string> = {},
): Promise<Listener> {
  const child = fork(script, args, {
    execArgv: ['--import', pathToFileURL(bundleOf('preload')).href],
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
    child.once('close', () => reject(new Error(`${script} ended before it listened:\n${stderr}`)));
  });
  return {
    url: `http://127.0.0.1:${port}`,
    async close() {
      child.kill();
      await exited;
    },
  };
}
