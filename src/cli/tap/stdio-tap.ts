import { constants } from 'node:os';
import { finished } from 'node:stream';
import { UsageError } from '../../core/net/usage-error';
import { plainReason } from '../errors';
import { Child, type Command } from '../network/child';
import { headOfProcess } from '../network/stdio';
import type { TapLog } from './log';

const FORWARDED_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT', 'SIGUSR1', 'SIGUSR2'] as const;

/** Takes the server's place on our own stdio. Resolves to the server's exit status, as a shell would give it. */
export async function passStdio(command: Command, log: TapLog): Promise<number> {
  const child = await Child.start(command).catch((error: unknown) => {
    throw new UsageError(`${plainReason(error)}.`);
  });
  const { stdin, stdout, stderr } = child.process;
  const seen = log.begin({ method: 'START', url: log.address, headers: [], channel: 'stdio' });
  seen.respond(headOfProcess(command, child));

  process.stdin.on('data', (bytes: Buffer) => seen.send(bytes)).pipe(stdin);
  finished(process.stdin, { writable: false }, () => {
    stdin.end();
    seen.endRequest(true);
    log.note('the client has left', 'It closed the server’s stdin.');
  });
  // A pipe pauses its source when its target fails, which would leave the client waiting to write.
  stdin.on('close', () => process.stdin.unpipe().resume());
  for (const [from, to] of [
    [stdout, process.stdout],
    [stderr, process.stderr],
  ] as const) {
    from.on('data', (bytes: Buffer) => seen.receive(bytes, from === stderr || undefined)).pipe(to);
    // The server's next write then fails, as it would without us.
    to.on('error', () => from.destroy());
  }

  // Whether to stop, and how soon, is for the server to decide.
  for (const signal of FORWARDED_SIGNALS) process.on(signal, () => child.process.kill(signal));
  seen.close({ by: 'server', ...(await child.ended) });
  const { exitCode, signalCode } = child.process;
  if (!signalCode) return exitCode!;
  process.once('exit', (status) => status > 128 && raise(signalCode));
  return 128 + constants.signals[signalCode];
}

/** Ends us as the server ended. */
function raise(signal: NodeJS.Signals): void {
  // Removing the last listener restores the default action, also of a signal that Node ignores or uses itself.
  if (signal !== 'SIGKILL') process.on(signal, () => {}).removeAllListeners(signal);
  process.kill(process.pid, signal);
}
