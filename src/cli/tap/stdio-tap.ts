import { once } from 'node:events';
import { constants } from 'node:os';
import type { Readable, Writable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import type { MessageDirection } from '../../core/intercept/api';
import type { TapInterceptor } from '../../core/intercept/interceptor';
import type { PieceQueue } from '../../core/net/ports/piece-queue';
import { UsageError } from '../../core/net/usage-error';
import { plainReason } from '../errors';
import { Child, type Command } from '../network/child';
import { headOfProcess } from '../network/stdio';
import { abandonOutput } from '../terminal';
import { CUT, send } from './forward/flow';
import { FrameStream } from './forward/stream';
import { interceptorFor } from './interceptor-for';
import type { TapLog } from './log';
import { STDIO } from './wire-formats';
import { piecesOf, queueOf } from './wire-piece';

const FORWARDED_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT', 'SIGUSR1', 'SIGUSR2'] as const;
/** How long a client that has asked its server to stop gets to read the last output. */
const READ_PATIENCE_MS = 1000;

/** Takes the server's place on our own stdio. Resolves to the server's exit status, as a shell would give it. */
export async function passStdio(command: Command, log: TapLog, interceptor: TapInterceptor): Promise<number> {
  const child = await Child.start(command).catch((error: unknown) => {
    throw new UsageError(`${plainReason(error)}.`);
  });
  // Whether to stop, and how soon, is for the server to decide.
  for (const signal of FORWARDED_SIGNALS) process.on(signal, () => child.process.kill(signal));
  await joinStdio(process, child, command, log, { interceptor, abandoned: abandonIfStopped(child) });
  const { exitCode, signalCode } = child.process;
  if (!signalCode) return exitCode!;
  process.once('exit', (status) => status > 128 && raise(signalCode));
  return 128 + constants.signals[signalCode];
}

/** A client that stops its server may never read again, and the tap must end all the same. */
async function abandonIfStopped(child: Child): Promise<void> {
  const stopped = Promise.race(['SIGINT', 'SIGTERM'].map((signal) => once(process, signal)));
  await Promise.all([stopped, once(child.process, 'exit')]);
  await sleep(READ_PATIENCE_MS);
  abandonOutput();
  await child.stop();
}

/** Passes all three streams until the server has ended, and its output has been read or `abandoned`. */
export async function joinStdio(
  client: { stdin: Readable; stdout: Writable; stderr: Writable },
  child: Child,
  command: Command,
  tapLog: TapLog,
  {
    interceptor = interceptorFor(tapLog),
    abandoned,
  }: { interceptor?: TapInterceptor; abandoned?: Promise<void> },
): Promise<void> {
  const server = child.process;
  const log = tapLog.begin({ method: 'START', url: tapLog.address, headers: [], channel: 'stdio' });
  log.respond(headOfProcess(command, child));
  const rules = interceptor.open({
    id: log.id,
    request: log.request,
    finish: (text, intervention) => streams.in.inject(text, intervention),
    report: (intervention) => log.intervene(intervention),
    note: (title, text) => tapLog.note(title, text),
    send: (dir, text, intervention) => streams[dir].inject(text, intervention),
    // A pipe cannot be cut and opened again, so to its client this is a server that has gone.
    cut: (intervention) =>
      void Promise.all([streams.in.flush(), streams.out.flush()]).then(() => {
        log.close({ by: 'network', reason: CUT, intervention });
        return child.stop();
      }),
  });
  const streams: Record<MessageDirection, FrameStream> = {
    out: new FrameStream({ dir: 'out', format: STDIO, log, rules }, server.stdin),
    in: new FrameStream({ dir: 'in', format: STDIO, log, rules }, client.stdout),
  };
  // A pipe that breaks is over, like one that ends.
  const pass = (dir: MessageDirection, queue: PieceQueue): Promise<void> =>
    streams[dir].pass(piecesOf(queue)).catch(() => {});
  async function passStderr(queue: PieceQueue): Promise<void> {
    for await (const { wire } of piecesOf(queue)) {
      log.record('stderr', wire);
      await send(client.stderr, wire);
    }
  }

  void pass('out', queueOf(client.stdin)).then(() => {
    server.stdin.end();
    log.endRequest(true);
    tapLog.note('the client has left', 'It closed the server’s stdin.');
  });
  const [stdout, stderr] = [queueOf(server.stdout), queueOf(server.stderr)];
  const passed = Promise.all([pass('in', stdout), passStderr(stderr).catch(() => {})]);
  // The server's next write then fails, as it would without us.
  client.stdout.on('error', () => server.stdout.destroy());
  client.stderr.on('error', () => server.stderr.destroy());

  const ending = await child.ended;
  // A process that the server started may still hold the pipes open.
  for (const output of [stdout, stderr]) output.end({});
  await Promise.race([passed, abandoned ?? passed]);
  rules.close();
  log.close({ by: 'server', ...ending });
}

/** Ends us as the server ended. */
function raise(signal: NodeJS.Signals): void {
  // Removing the last listener restores the default action, also of a signal that Node ignores or uses itself.
  if (signal !== 'SIGKILL') process.on(signal, () => {}).removeAllListeners(signal);
  process.kill(process.pid, signal);
}
