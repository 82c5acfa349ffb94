import type { ChildProcess, ChildProcessWithoutNullStreams } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import spawn from 'cross-spawn';
import which from 'which';
import type { GivenSecret } from '../../core/capture/masking/known/given-secrets';
import type { Ending } from '../../core/net/ports';

/** The command line of a stdio server. */
export interface Command {
  command: string;
  args: string[];
  /** These are added to what it inherits. */
  env?: Record<string, string>;
  /** By default, our own environment. */
  inherited?: Record<string, string | undefined>;
  cwd?: string | undefined;
  /** Values in its arguments or its variables that are known to have come from a secret. */
  secrets?: GivenSecret[] | undefined;
  /** Sentences about how its start differs from one in a terminal, which may be why it fails. */
  circumstances?: string;
}

const IS_WINDOWS = process.platform === 'win32';
/** A server should end by itself once its stdin closes. */
const GRACE_MS = 500;
/** It gets less time for that when its successor is waiting. SIGTERM still lets it clean up. */
const RESTART_GRACE_MS = 150;

/**
 * A shell script that ends a server's process group once the script's own stdin closes. The system closes that pipe
 * even if we get SIGKILL, which no handler of ours could act on.
 */
const REAPER = `read _
kill -s TERM -- "-$0" || exit
for pause in 0.01 0.02 0.03 0.04 0.1 0.1 0.1 0.2 0.2 0.2; do command -p sleep $pause; kill -s 0 -- "-$0" || exit; done
kill -s KILL -- "-$0"`;

const running = new Set<Child>();

export async function stopChildren(): Promise<void> {
  await Promise.all(Array.from(running, (child) => child.stop()));
}

/** Resolves once every process of this command that was told to stop is gone, and with it its ports and locks. */
export async function awaitPredecessors(command: Command): Promise<void> {
  const stopping = [...running].filter((child) => child.command === command && child.isStopping);
  await Promise.all(stopping.map((child) => child.stop(RESTART_GRACE_MS)));
}

/** Identifies a command line across runs, as a URL fragment. It is a hash, since the arguments may be private. */
export function fingerprintOf({ command, args, cwd = '.' }: Command): string {
  const identity = JSON.stringify([command, args, resolve(cwd)]);
  return `#${createHash('sha256').update(identity).digest('hex').slice(0, 6)}`;
}

/** Why a command cannot be started, as far as that is known without trying. */
export function whyUnstartable({ command, env, cwd = '.' }: Command): string | undefined {
  if (!existsSync(cwd) || !statSync(cwd).isDirectory()) return `The folder ${cwd} does not exist`;
  const isPath = /[\\/]/.test(command);
  if (which.sync(isPath ? resolve(cwd, command) : command, { nothrow: true, path: env?.PATH ?? env?.Path }))
    return undefined;
  if (isPath && existsSync(resolve(cwd, command))) return `“${command}” is not executable`;
  return `The command “${command}” was not found${/\s/.test(command) ? ' (give the program and its arguments as separate words)' : ''}`;
}

/** A server's process, together with whatever it starts. */
export class Child {
  /** Resolves once it has exited, its output has been read and the rest of its group is gone. */
  readonly ended: Promise<Ending>;
  readonly #reaper: ChildProcess | undefined;

  isStopping = false;

  private constructor(
    readonly command: Command,
    readonly process: ChildProcessWithoutNullStreams,
  ) {
    running.add(this);
    // A server may exit with a message unread.
    process.stdin.on('error', () => {});
    if (!IS_WINDOWS) {
      this.#reaper = spawn('/bin/sh', ['-c', REAPER, String(process.pid)], {
        detached: true,
        stdio: ['pipe', 'ignore', 'ignore'],
      });
      this.#reaper.on('error', () => {});
    }
    this.ended = this.#watch();
  }

  static async start(command: Command): Promise<Child> {
    const problem = whyUnstartable(command);
    if (problem) throw new Error(problem);
    const env = { ...(command.inherited ?? process.env), ...command.env };
    const started = spawn(command.command, command.args, {
      cwd: command.cwd,
      env,
      detached: !IS_WINDOWS,
      windowsHide: true,
    });
    if (started.pid === undefined) await once(started, 'spawn');
    return new Child(command, started as ChildProcessWithoutNullStreams);
  }

  async stop(graceMs = GRACE_MS): Promise<void> {
    this.isStopping = true;
    const { stdin, stdout, stderr } = this.process;
    stdin.end();
    if (await Promise.race([this.ended, sleep(graceMs)])) return;
    this.#kill();
    // Output that nobody is reading is discarded, or the pipes would never close.
    for (const output of [stdout, stderr])
      if (output.isPaused()) output.unpipe().removeAllListeners('data').resume();
    await this.ended;
  }

  #kill(): void {
    if (this.#reaper) this.#reaper.stdin?.end();
    else spawn.sync('taskkill', ['/T', '/F', '/PID', String(this.process.pid)], { windowsHide: true });
  }

  async #watch(): Promise<Ending> {
    const event = (source: ChildProcess | undefined, name: string): Promise<unknown> | undefined =>
      source && new Promise((resolve) => source.once(name, resolve));
    const drained = event(this.process, 'close');
    const reaped = event(this.#reaper, 'close');
    await event(this.process, 'exit');
    this.#reaper?.stdin?.end();
    await reaped;
    // A process that left the group may hold the pipes open for ever, so the wait goes on only while our reader is behind.
    const { stdout, stderr } = this.process;
    let isDrained;
    do isDrained = await Promise.race([drained?.then(() => true), sleep(GRACE_MS)]);
    while (!isDrained && (stdout.isPaused() || stderr.isPaused()));
    running.delete(this);
    const { exitCode, signalCode } = this.process;
    return signalCode
      ? { reason: `signal ${signalCode}` }
      : { reason: `exit code ${exitCode}`, code: exitCode! };
  }
}
