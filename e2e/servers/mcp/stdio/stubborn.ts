import { spawn } from 'node:child_process';
import { once } from 'node:events';

/** Longer than any test, yet a failed one leaves nothing behind for good. */
const LIFETIME_MS = 120_000;

const GRANDCHILD = `process.on('SIGTERM', () => {}); setTimeout(process.exit, ${LIFETIME_MS}); process.send('ready');`;

/** Leaves SIGKILL as the way to end this process and a new child of it. Gives the child's pid. */
export async function turnStubborn(): Promise<number | undefined> {
  process.on('SIGTERM', () => {});
  setTimeout(() => process.exit(), LIFETIME_MS);
  // It holds our output pipes open, as the real server behind a launcher such as npx does.
  const child = spawn(process.execPath, ['-e', GRANDCHILD], {
    stdio: ['ignore', 'inherit', 'inherit', 'ipc'],
  });
  // Until then, SIGTERM would still end it.
  await once(child, 'message');
  return child.pid;
}
