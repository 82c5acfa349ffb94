import { spawn } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { expect } from '@playwright/test';

export const BIN = fileURLToPath(new URL('../../dist/cli/wirelens.js', import.meta.url));

const PATIENCE_MS = 15_000;

/** The built command, as a real process. */
export class Cli {
  stdout = '';
  stderr = '';
  readonly process;
  /** Resolves to its exit status. */
  readonly ended;
  readonly #output = new EventEmitter();

  /** `shell` is a line of sh to run it by, in which `"$@"` is the command. */
  constructor(args, { bin = BIN, shell, ...options } = {}) {
    this.process = shell
      ? spawn('sh', ['-c', shell, 'sh', process.execPath, bin, ...args], options)
      : spawn(process.execPath, [bin, ...args], options);
    for (const name of ['stdout', 'stderr'])
      this.process[name].setEncoding('utf8').on('data', (text) => {
        this[name] += text;
        this.#output.emit('grown');
      });
    this.ended = new Promise((resolve) => this.process.on('close', resolve));
  }

  /** Waits until its output matches, and gives the pattern's first group. */
  async printed(pattern) {
    const output = () => this.stdout + this.stderr;
    const signal = AbortSignal.timeout(PATIENCE_MS);
    while (!pattern.test(output()))
      await once(this.#output, 'grown', { signal }).catch(() => expect(output()).toMatch(pattern));
    return pattern.exec(output())[1];
  }

  pageUrl() {
    return this.printed(/Wirelens is at (\S+)/);
  }

  tapUrl() {
    return this.printed(/Point the client at (\S+)/);
  }

  async outcome() {
    return { status: await this.ended, stdout: this.stdout, stderr: this.stderr };
  }

  stop(signal = 'SIGTERM') {
    this.process.kill(signal);
    return this.ended;
  }
}

/** An option for `Cli`, as if the disk had room for a file of this many bytes. */
export const withRoomFor = (bytes) => ({ shell: `ulimit -f ${Math.ceil(bytes / 512)}; exec "$@"` });
