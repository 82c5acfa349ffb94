import { stopChildren } from './network/child';

export const EXIT = { fine: 0, failed: 1, unusable: 2 };

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Resolves at the first request to stop. A second one ends us at once. */
export function stopRequested(): Promise<void> {
  return new Promise((resolve) => {
    let isStopping = false;
    for (const signal of SIGNALS) {
      process.on(signal, () => {
        // npm passes on the Ctrl-C that the terminal has sent us too, which is no second request.
        if (isStopping) process.exit(EXIT.failed);
        setTimeout(() => (isStopping = true), 200);
        resolve();
      });
    }
  });
}

export async function exit(status: number): Promise<never> {
  await stopChildren();
  // Writes to a pipe are asynchronous, and would be cut off.
  await Promise.all(
    [process.stdout, process.stderr].map((stream) => new Promise((resolve) => stream.write('', resolve))),
  );
  process.exit(status);
}
