import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import type { Entry } from '../../core/capture/capture';
import { Secrets } from '../../core/capture/masking/secrets';
import type { Bytes } from '../../core/formats/input/peek';
import { plainReason } from '../errors';
import type { LogFile } from '../tap/log-file';
import { APPENDERS, type Appender } from './appenders';
import { BatchMask } from './batch-mask';
import { BatchSpool } from './batch-spool';
import type { Destination } from './destination';
import { EarlierMask } from './earlier-mask';
import { earlierText, reopen, rewrite, type EarlierRuns } from './earlier-runs';
import type { Addition, GrowingFile } from './growing-file';

/** A pause this many times as long as each look back keeps them to a fifth of the time, however many secrets pass. */
const PAUSE_FACTOR = 4;

/** One version of a run's text. It keeps the masked batches that it was made from, so that they can be masked again. */
class RunText {
  readonly appender: Appender;
  readonly batches = new BatchSpool<Entry>();
  #opening: string;
  #latest = 0;

  constructor({ format }: Destination, earlier: EarlierRuns, since: number) {
    this.appender = APPENDERS[format](earlier, since);
    this.#opening = earlier.length === 0 ? this.appender.opening : '';
  }

  async add(masked: Entry[], isLast: boolean, { numbering }: Secrets): Promise<Addition> {
    // Masking holds some bytes back, and times in a file must not go backwards.
    const batch = masked.map(([record, bytes]): Entry => {
      this.#latest = Math.max(record.at, this.#latest);
      return [record.at < this.#latest ? { ...record, at: this.#latest } : record, bytes];
    });
    this.batches.push(batch);
    const [text, ending] = await this.appender.add(batch, isLast, numbering.count);
    const opening = this.#opening;
    this.#opening = '';
    return [opening + text, ending];
  }
}

/**
 * Adds one run of a tap to its file, masked. A value may be written before anything shows it to be a secret, so
 * each new secret starts a look back through the file, earlier runs included. If it is there, the file is written again.
 */
export class RunFile {
  readonly #destination: Destination;
  #earlier: EarlierRuns;
  readonly #since: number;
  readonly #secrets: Secrets;
  readonly #mask: BatchMask;
  readonly #closing = new AbortController();
  #text: RunText;
  #file: GrowingFile | undefined;
  /** Appends, and the last step of a rewrite, take turns. */
  #turn = Promise.resolve();
  #lookingBack = Promise.resolve();
  #failure: unknown;
  #hasEnded = false;
  #secretCount = 0;
  /** The batches before this one may hold a secret that has not been looked for in them. */
  #doubtfulBatches = 0;

  constructor(destination: Destination, earlier: EarlierRuns, { info: { since }, secrets }: LogFile) {
    this.#destination = destination;
    this.#earlier = earlier;
    this.#since = since;
    this.#secrets = new Secrets({}, { count: earlier.highest.standIn, given: [] });
    for (const [value, name] of secrets) this.#secrets.known.learn(value, name, 'given');
    this.#mask = new BatchMask(this.#secrets);
    this.#text = new RunText(destination, earlier, since);
  }

  /** The clock time from which the records' `at` counts. */
  get startedAt(): number {
    return this.#text.appender.startedAt;
  }

  async append(entries: Entry[], isLast: boolean): Promise<void> {
    const endTurn = await this.#takeTurn();
    try {
      const addition = await this.#text.add(await this.#mask.mask(entries, isLast), isLast, this.#secrets);
      if (this.#file) await this.#file.append(...addition);
      else this.#file = await reopen(this.#destination, this.#earlier, addition);
      this.#hasEnded = isLast;
    } catch (error) {
      this.#failure = error;
      throw error;
    } finally {
      if (this.#file && this.#secrets.known.learned > this.#secretCount) this.#scheduleLookBack();
      endTurn();
    }
  }

  /** Waits for the last look back. Throws if any write has failed. */
  async close(): Promise<void> {
    this.#closing.abort();
    await this.#lookingBack.catch((cause: unknown) => {
      const warning = 'It may hold a secret that was saved before later traffic showed it to be one';
      this.#failure = new Error(`${plainReason(cause)}. ${warning}`, { cause });
    });
    await Promise.all([this.#file?.close(), this.#text.batches.close()]);
    if (this.#failure) throw this.#failure;
  }

  /** Resolves to the function that ends the turn. */
  async #takeTurn(): Promise<() => void> {
    const previous = this.#turn;
    let endTurn!: () => void;
    this.#turn = new Promise((resolve) => (endTurn = resolve));
    await previous;
    if (!this.#failure) return endTurn;
    endTurn();
    throw this.#failure;
  }

  #scheduleLookBack(): void {
    const isScheduled = this.#doubtfulBatches > 0;
    this.#secretCount = this.#secrets.known.learned;
    this.#doubtfulBatches = this.#text.batches.length;
    if (isScheduled) return;
    this.#lookingBack = this.#lookingBack.then(() => this.#lookBack());
    this.#lookingBack.catch((error: unknown) => (this.#failure ??= error));
  }

  async #lookBack(): Promise<void> {
    const [start, batchCount] = [performance.now(), this.#doubtfulBatches];
    this.#doubtfulBatches = 0;
    const earlierMask = new EarlierMask(this.#destination.format, this.#secrets);
    try {
      await earlierMask.search(this.#earlierText(), () => this.#isOutdated);
      const { lastLine } = this.#earlier;
      const isFound =
        earlierMask.hasEdits ||
        (lastLine && earlierMask.maskLine(lastLine)) !== lastLine ||
        (await this.#holdsKnownSecret(batchCount));
      if (isFound && !this.#isOutdated) await this.#writeAgain(earlierMask);
    } finally {
      await earlierMask.discard();
    }
    const pause = (performance.now() - start) * PAUSE_FACTOR;
    await sleep(pause, undefined, { signal: this.#closing.signal }).catch(() => {});
  }

  /** Whether the tap is ending, and the next look back covers all that this one does. */
  get #isOutdated(): boolean {
    return this.#closing.signal.aborted && this.#doubtfulBatches > 0;
  }

  #earlierText(): Bytes {
    return earlierText(this.#destination.path, this.#earlier.length, this.#file!.size);
  }

  /** Masks the first batches again, only to see whether that finds anything. */
  async #holdsKnownSecret(batchCount: number): Promise<boolean> {
    const secrets = this.#secrets.fork();
    const mask = new BatchMask(secrets);
    let isFound = false;
    secrets.onSearched = (_text, spans) => (isFound ||= spans.some(({ spelled }) => spelled !== undefined));
    for (let index = 0; index < batchCount && !isFound && !this.#isOutdated; index++) {
      await mask.mask(await this.#text.batches.at(index), index === batchCount - 1);
      await nextTurn();
    }
    return isFound;
  }

  /** Appends go on to the old file until the copy has nearly caught up, so a tap that is killed meanwhile loses nothing. */
  async #writeAgain(earlierMask: EarlierMask): Promise<void> {
    const [oldFile, oldText] = [this.#file!, this.#text];
    // A HAR's last line may have records, which this run's text takes over.
    const { lastLine } = this.#earlier;
    const earlier = { ...this.#earlier, lastLine: lastLine && earlierMask.maskLine(lastLine) };
    const text = new RunText(this.#destination, earlier, this.#since);
    const mask = new BatchMask(this.#secrets);
    let endTurn: (() => void) | undefined;
    const copyRun = async (copy: GrowingFile, earlierLength: number): Promise<void> => {
      earlier.length = earlierLength;
      const add = async (entries: Entry[], isLast = false): Promise<void> =>
        copy.append(
          ...(await text.add(await mask.mask(entries, isLast), isLast && this.#hasEnded, this.#secrets)),
        );
      let copied = 0;
      const catchUp = async (): Promise<void> => {
        for (const end = oldText.batches.length; copied < end; copied++)
          await add(await oldText.batches.at(copied));
      };
      // Under a flood the copy may stop gaining, and then appends have to wait for it.
      for (let behind = Infinity; oldText.batches.length - copied < behind; await catchUp())
        behind = oldText.batches.length - copied;
      await copy.sync();
      endTurn = await this.#takeTurn();
      await catchUp();
      await add([], true);
    };
    try {
      this.#file = await rewrite(this.#destination, earlierMask.edited(this.#earlierText()), copyRun);
      [this.#text, this.#earlier] = [text, earlier];
    } catch (error) {
      // The file may have been replaced, so nothing more may be appended through the old handle.
      this.#failure = error;
      throw error;
    } finally {
      endTurn?.();
    }
    await Promise.all([oldFile.close(), oldText.batches.close()]);
  }
}
