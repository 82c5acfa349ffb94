/**
 * A tap saves in a process of its own, the saver. It takes no turn from the traffic, and if the tap is killed, it
 * outlives it for as long as it takes to save what had passed.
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
  started: Promise<unknown>;
  /** The earlier runs have been read, and can be added to. */
  opened: Promise<unknown>;
  saved: Promise<unknown>;
}

/** The first message to a saver. Each later one is a `Growth`. */
export interface SaverOrder {
  source: LogSource;
  destination: Destination;
}

export type SaverReport = keyof Saving | { failure: string };

export function startSaver(log: LogFile, destination: Destination): Saving {
  const source = sourceOf(log);
  const saver = spawn(process.execPath, [...HEAP_OPTIONS, fileURLToPath(new URL(SAVER, import.meta.url))], {
    // A Ctrl-C or a kill of the tap's process group must not reach it.
    detached: true,
    windowsHide: true,
    serialization: 'advanced',
    stdio: [source.file ?? 'ignore', 'ignore', 'ignore', 'ipc'],
  });
  // A message that cannot be sent is for a saver that has ended, which is told below.
  const send = (message: SaverOrder | Growth): void => void saver.send?.(message, () => {});
  const left = new AbortController();
  const ended = once(saver, 'close').finally(() => left.abort());
  const reports: SaverReport[] = [];
  saver.on('message', (report: SaverReport) => reports.push(report));
  const finished = ended.then(([status, signal]) => {
    const last = reports.at(-1);
    if (last === 'saved') return;
    throw new Error(
      typeof last === 'object' ? last.failure : `its saver ended with ${signal ?? `status ${status}`}`,
    );
  });
  const reached = (step: SaverReport): Promise<unknown> =>
    Promise.race([
      finished,
      new Promise((resolve) => saver.on('message', (report) => report === step && resolve(step))),
    ]);

  if (saver.pid !== undefined) shareLock(destination.path, saver.pid);
  send({ source: { ...source, file: source.file === undefined ? undefined : STDIN }, destination });
  shareLog(log, send, left.signal).catch(() => saver.disconnect());
  return { started: reached('started'), opened: reached('opened'), saved: finished };
}
