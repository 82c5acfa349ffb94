/** The command in the test's own process. Whatever needs a real process, such as a signal, is in e2e/command. */
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { stopChildren } from '../../../src/cli/network/child';
import { run } from '../../../src/cli/program';

const PROCESS_EVENTS = ['SIGINT', 'SIGTERM', 'SIGHUP', 'uncaughtException', 'exit'];

/** Runs the command to its end. It takes over stdout and stderr, so run one at a time. */
export async function wirelens(...args) {
  const output = { stdout: '', stderr: '' };
  const spies = Object.keys(output).map((name) =>
    vi.spyOn(process[name], 'write').mockImplementation((text, onWritten) => {
      output[name] += text;
      onWritten?.();
      return true;
    }),
  );
  const before = new Set(PROCESS_EVENTS.flatMap((event) => process.listeners(event)));
  const addedFor = (event) => process.listeners(event).filter((handler) => !before.has(handler));
  try {
    const status = await run(args);
    return { status, ...output };
  } finally {
    await stopChildren();
    // These remove the command's locks and temporary files.
    for (const handler of addedFor('exit')) handler();
    for (const event of PROCESS_EVENTS) for (const handler of addedFor(event)) process.off(event, handler);
    for (const spy of spies) spy.mockRestore();
  }
}

/** A folder that lasts as long as the test. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'wirelens-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const path = (name) => join(folder, name);
  function write(name, content) {
    writeFileSync(path(name), content);
    return path(name);
  }
  return { folder, path, write };
}
