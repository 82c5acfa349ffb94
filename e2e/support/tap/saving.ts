/** `tap --save` in the test's own process, fed from a log that the test writes. */
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { onTestFinished } from 'vitest';
import { keepSaving } from '../../../src/cli/save/keep-saving';
import { saveRun } from '../../../src/cli/save/saver/save-run';
import { ADDRESS } from './log-entries';

export function scratch(name) {
  const folder = mkdtempSync(join(tmpdir(), 'wirelens-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return join(folder, name);
}

/**
 * One run of a tap that sees these entries, which may be slow to come, and is given these secrets.
 * It stays open until the result is called.
 */
export async function startSaving(path, entries, secrets = []) {
  let end;
  const ended = new Promise((resolve) => (end = resolve));
  const since = Date.now();
  async function* read() {
    for await (const [{ at, ...observation }, bytes] of entries)
      yield [{ observation, bytes, time: since + at / 1e4 }];
    await ended;
  }
  const finish = await keepSaving({ info: { address: ADDRESS, since }, secrets, read, note() {} }, path, {
    start: saveRun,
  });
  return () => (end(), finish());
}

export const saved = async (...run) => (await startSaving(...run))();
export const textOf = (path) =>
  String(path.endsWith('.gz') ? gunzipSync(readFileSync(path)) : readFileSync(path));
export const outputs = ({ engine }) => engine.operations().map(({ output }) => output);
