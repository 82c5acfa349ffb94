import { spawn } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { expect } from '@playwright/test';

export const BIN = fileURLToPath(new URL('../../dist/cli/wirelens.js', import.meta.url));

/** The built command, as a real process. */
export class Cli {
  stdout = '';
  stderr = '';
  readonly process;
  /** Resolves to its exit status. */
  readonly ended;

  /** `shell` is a line of sh to run it by, in which `"$@"` is the command. */
  constructor(args, { bin = BIN, shell, ...options } = {}) {
    this.process = shell
      ? spawn('sh', ['-c', shell, 'sh', process.execPath, bin, ...args], options)
      : spawn(process.execPath, [bin, ...args], options);
    this.process.stdout.setEncoding('utf8').on('data', (text) => (this.stdout += text));
    this.process.stderr.setEncoding('utf8').on('data', (text) => (this.stderr += text));
    this.ended = new Promise((resolve) => this.process.on('close', resolve));
  }

  async printed(pattern) {
    await expect.poll(() => this.stdout + this.stderr, { intervals: [20] }).toMatch(pattern);
    return pattern.exec(this.stdout + this.stderr)[1];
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
