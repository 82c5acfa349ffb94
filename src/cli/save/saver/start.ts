/**
 * A tap saves in a process of its own, the saver, so that masking does not hold the traffic up. If the tap is killed,
 * the saver still saves what had passed.
 */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import type { LogFile } from '../../tap/log-file';
import { shareLog, sourceOf, type Growth, type LogSource } from '../../tap/shared-log';
import type { Destination } from '../destination';
import { shareLock } from '../lock';

/** Relative to the bundled command. */
const SAVER = './saver.js';
/** V8 collects garbage sooner in a smaller heap, which takes a third off the memory. */
const HEAP_OPTIONS = ['--max-semi-space-size=4', '--max-old-space-size=2000'];
/** The log's file, as the saver has it. */
const STDIN = 0;

/** The steps of one run's saving, of which any may reject. */
export interface Saving {
  /** The earlier runs have been read, and can be added to. */
  opened: Promise<unknown>;
  saved: Promise<unknown>;
}

/** The first message to a saver. Each later one is a `Growth`. */
export interface SaverOrder {
  source: LogSource;
  destination: Destination;
  /** The id of the process that took the lock. */
  tap: number;
}

export type SaverReport = 'started' | keyof Saving | { failure: string };

/** Where no saver can be started, as under a limit on processes, the tap saves by itself. */
export const startSaving = (log: LogFile, destination: Destination): Promise<Saving> =>
  startSaver(log, destination).catch(async () => (await import('./save-run')).saveRun(log, destination));

async function startSaver(log: LogFile, destination: Destination): Promise<Saving> {
  const source = sourceOf(log);
  const saver = spawn(process.execPath, [...HEAP_OPTIONS, fileURLToPath(new URL(SAVER, import.meta.url))], {
    // A Ctrl-C or a kill of the tap's process group must not reach it.
    detached: true,
    windowsHide: true,
    serialization: 'advanced',
    stdio: [source.file ?? 'ignore', 'ignore', 'ignore', 'ipc'],
  });
  await once(saver, 'spawn');
  shareLock(destination.path, saver.pid!);

  // A message that cannot be sent is for a saver that has ended, which is told below.
  const send = (message: SaverOrder | Growth): void => void saver.send(message, () => {});
  const left = new AbortController();
  const ended = once(saver, 'close').finally(() => left.abort());
  const reports: SaverReport[] = [];
  saver.on('message', (report: SaverReport) => reports.push(report));
  const finished = ended.then(([status, signal]) => {
    const last = reports.at(-1);
    if (last === 'saved') return;
    throw new Error(
      typeof last === 'object'
        ? last.failure
        : `the process that was saving it ended with ${signal ?? `status ${status}`}`,
    );
  });
  const reached = (step: SaverReport): Promise<unknown> =>
    Promise.race([
      finished,
      new Promise((resolve) => saver.on('message', (report) => report === step && resolve(step))),
    ]);

  send({
    source: { ...source, file: source.file === undefined ? undefined : STDIN },
    destination,
    tap: process.pid,
  });
  shareLog(log, send, left.signal).catch(() => saver.disconnect());
  // Both reports may come in one read.
  const opened = reached('opened');
  await Promise.race([reached('started'), opened]);
  return { opened, saved: finished };
}
