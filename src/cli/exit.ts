import { stopChildren } from './network/child';
import { flushOutput, stdoutFailed, tell } from './terminal';

export const EXIT = { fine: 0, failed: 1, unusable: 2 };

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

let lastSignal: NodeJS.Signals | undefined;

/** Whether someone pressed Ctrl-C, who can press it again. */
export const isStoppedByHand = (): boolean => lastSignal === 'SIGINT';

/** Resolves at the first request to stop, or once stdout has failed. A second request ends us at once. */
export function stopRequested(): Promise<void> {
  return new Promise((resolve) => {
    void stdoutFailed.then(resolve);
    let isStopping = false;
    for (const signal of SIGNALS) {
      process.on(signal, () => {
        // npm passes on the Ctrl-C that the terminal has sent us too, which is no second request.
        if (isStopping) process.exit(EXIT.failed);
        setTimeout(() => (isStopping = true), 200);
        lastSignal = signal;
        resolve();
      });
    }
  });
}

/** For work that has nothing to wind up. Unlike the signal's default, this removes our temporary files. */
export function exitOnSignal(): void {
  for (const signal of SIGNALS) process.on(signal, () => process.exit(EXIT.failed));
}

export async function exit(status: number): Promise<never> {
  await stopChildren();
  const failure = await flushOutput();
  if (failure === undefined) process.exit(status);
  tell(`wirelens: ${failure}`);
  await flushOutput();
  process.exit(EXIT.unusable);
}
