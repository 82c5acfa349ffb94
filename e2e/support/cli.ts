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

  constructor(args, { bin = BIN, ...options } = {}) {
    this.process = spawn(process.execPath, [bin, ...args], options);
    this.process.stdout.setEncoding('utf8').on('data', (text) => (this.stdout += text));
    this.process.stderr.setEncoding('utf8').on('data', (text) => (this.stderr += text));
    this.ended = new Promise((resolve) => this.process.on('close', resolve));
  }

  async printed(pattern) {
    await expect.poll(() => this.stdout + this.stderr).toMatch(pattern);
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

export const dashes = ({ command, args }) => ['--', command, ...args];
