import { constants } from 'node:os';
import { concatBytes } from '../../core/framing/bytes';
import { UsageError } from '../../core/net/usage-error';
import { Child, type Command } from '../network/child';
import { headOfProcess } from '../network/stdio';
import { plainReason } from '../plain-reason';
import type { TapLog } from './log';

const LF = 0x0a;

/** Takes the server's place on our own stdio. Resolves to the server's exit status, as a shell would give it. */
export async function passStdio(command: Command, log: TapLog, stopped: Promise<void>): Promise<number> {
  const seen = log.begin({ method: 'START', url: log.address, headers: [], channel: 'stdio' });
  const child = await Child.start(command).catch((error: unknown) => {
    throw new UsageError(`${plainReason(error)}.`);
  });
  const { stdin, stdout, stderr } = child.process;
  seen.respond(headOfProcess(command, child));

  const pending: Uint8Array[] = [];
  const flush = (): unknown => pending.length > 0 && seen.send(concatBytes(pending.splice(0)));
  process.stdin.on('data', (bytes: Buffer) => {
    for (let start = 0; start < bytes.length;) {
      const end = bytes.indexOf(LF, start) + 1;
      pending.push(bytes.subarray(start, end || undefined));
      if (end === 0) return;
      flush();
      start = end;
    }
  });
  process.stdin.on('end', flush).pipe(stdin);
  stdout.on('data', (bytes: Buffer) => seen.receive(bytes)).pipe(process.stdout);
  stderr.on('data', (bytes: Buffer) => seen.receive(bytes, true)).pipe(process.stderr);

  process.stdout.on('error', () => void child.stop());
  void stopped.then(() => child.stop());
  seen.close({ by: 'server', ...(await child.ended) });
  const { exitCode, signalCode } = child.process;
  return exitCode ?? 128 + constants.signals[signalCode!];
}
