import { lstat } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import type { TapLog } from '../tap/log';
import { tell } from '../terminal';
import { cannotWrite, claimDestination, numbered } from './destination';
import { InUse, noteEnding } from './lock';
import { startSaving } from './saver/start';

/** How long the traffic waits to hear that a file cannot be added to. A large one is read on meanwhile. */
const READ_PATIENCE_MS = 300;

/** Waits for the rest of the log to be saved, once it has ended, and throws if the file was not written. */
type Finish = () => Promise<void>;

/** Adds the tap's traffic to a file as it passes, or throws if the file is refused. */
export async function keepSaving(
  log: TapLog,
  name: string,
  { isTrafficWaiting = true, start = startSaving } = {},
): Promise<Finish> {
  const destination = await claimDestination(name, { mayFollow: true });
  if (destination.follows.length > 0)
    tell(`wirelens: The last run is still being saved to ${name}. This one is added after it.`);
  const refuse = (error: unknown): never => {
    throw cannotWrite(name, error);
  };
  const { opened, saved: saving } = await start(log, destination);
  const saved = saving.then(() => {}, refuse);
  // A file that cannot be opened fails the saving too, and is refused only once.
  saved.catch(() => {});
  await (isTrafficWaiting ? Promise.race([opened, sleep(READ_PATIENCE_MS)]) : opened).catch(refuse);

  let isEnding = false;
  saved.catch(({ message }: Error) => {
    if (!isEnding)
      announce(log, 'saving has stopped', `${message} Traffic still passes, and is no longer saved.`);
  });
  return () => {
    isEnding = true;
    noteEnding();
    return saved;
  };
}

/**
 * For a tap that a client starts, where nobody is there to name another file. It returns at once, and the traffic
 * waits in the log until a file is found: the one named, or else a numbered one beside it.
 */
export function keepSavingUnattended(log: TapLog, name: string): Finish {
  let refusal: Error | undefined;
  async function start(): Promise<Finish | undefined> {
    for (let number = 1; ; number++) {
      const candidate = number === 1 ? name : numbered(name, number);
      try {
        const finish = await keepSaving(log, candidate, { isTrafficWaiting: false });
        if (refusal)
          announce(log, 'saving to another file', `${refusal.message} This run goes to ${candidate}.`);
        return finish;
      } catch (error) {
        refusal ??= error as Error;
        if (!isInUse(error as Error) && !(await isPlainFile(candidate))) break;
      }
    }
    announce(
      log,
      'not saving',
      `${refusal.message} Traffic still passes. To keep it, export it from the page.`,
    );
    return undefined;
  }

  const started = start();
  return async () => {
    noteEnding();
    const finish = await started;
    await finish?.();
    // Clients often run a server twice, which is nobody's mistake.
    if (refusal && !(finish && isInUse(refusal))) throw refusal;
  };
}

const isInUse = ({ cause }: Error): boolean => cause instanceof InUse;

const isPlainFile = (name: string): Promise<boolean> =>
  lstat(name).then(
    (stats) => stats.isFile(),
    () => false,
  );

export function announce(log: TapLog, title: string, text: string): void {
  log.note(title, text);
  tell(`wirelens: ${text}`);
}
