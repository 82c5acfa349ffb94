/** Lets another thread or process read a tap's log from its temporary file, at no cost to the tap for each entry. */
import { setTimeout as sleep } from 'node:timers/promises';
import type { GivenSecret } from '../../core/capture/masking/known/given-secrets';
import type { TapInfo } from '../../core/relay/messages';
import { LogFile } from './log-file';
import { Spool } from './spool';

/** A client may kill a stdio server without warning, so little waits for long. */
const SHARE_EVERY_MS = 20;

export interface LogSource {
  info: TapInfo;
  secrets: GivenSecret[];
  /** The descriptor of the log's file. */
  file: number | undefined;
}

/** The file's new size, blocks that it could not take, or the log's end. */
export type Growth = number | Uint8Array | NonNullable<LogFile['ending']>;

export const sourceOf = ({ info, secrets, spool }: LogFile): LogSource => ({
  info,
  secrets,
  file: spool.share(),
});

/** Tells of each growth, until the log has ended or the reader has left. */
export async function shareLog(
  log: LogFile,
  tell: (growth: Growth) => void,
  left?: AbortSignal,
): Promise<void> {
  for (let shared = 0; await log.growsPast(shared, left);) {
    const { size } = log;
    tell((await log.spool.flush()) ? size : await log.spool.read(shared, size - shared));
    shared = size;
    if (!log.ending) await sleep(SHARE_EVERY_MS);
  }
  if (log.ending) tell(log.ending);
}

/** The reader's end of `shareLog`. */
export class SharedLog extends LogFile {
  constructor({ info, secrets, file }: LogSource) {
    super(info, secrets, new Spool(file));
  }

  grow(growth: Growth): void {
    if (typeof growth === 'string') return this.seal(growth);
    if (typeof growth === 'number') this.spool.follow(growth);
    else this.spool.append(growth);
    this.changes.announce();
  }
}
