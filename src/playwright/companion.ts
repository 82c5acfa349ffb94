import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';

/** The build puts the command beside this module. */
const COMMAND = join(dirname(fileURLToPath(import.meta.url)), 'wirelens.js');

export interface CommandOptions {
  /** What follows `wirelens`, such as `['--', 'node', 'server.js']`. */
  args?: string[];
  cwd?: string;
  env?: Record<string, string>;
}

interface Companion {
  url: string;
  env: { WIRELENS_HOME: string };
  stop(this: void): Promise<void>;
}

/** It has a state folder of its own, so that neither the user's taps nor another test's join it. */
export async function startCompanion({ args = [], cwd, env: variables }: CommandOptions): Promise<Companion> {
  const env = { WIRELENS_HOME: await mkdtemp(join(tmpdir(), 'wirelens-')) };
  const child = spawn(process.execPath, [COMMAND, '--no-open', '--port', '0', ...args], {
    cwd,
    env: { ...process.env, ...variables, ...env },
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  let stderr = '';
  const closed = once(child, 'close').catch((error: unknown) => (stderr += String(error)));
  child.stderr.setEncoding('utf8').on('data', (text: string) => (stderr += text));
  // A test that times out while the page starts never gets to `stop`.
  const kill = (): boolean => child.kill();
  process.once('exit', kill);
  async function stop(): Promise<void> {
    process.off('exit', kill);
    kill();
    await closed;
    await rm(env.WIRELENS_HOME, { recursive: true, force: true });
  }

  const url = await new Promise<string | undefined>((resolve) => {
    void closed.then(() => resolve(undefined));
    createInterface(child.stdout).on('line', (line) => {
      const address = /^Wirelens is at (\S+)/.exec(line)?.[1];
      if (address) resolve(address);
    });
  });
  if (url) return { url, env, stop };
  await stop();
  throw new Error(`Wirelens did not start. ${stderr.trim()}`);
}
