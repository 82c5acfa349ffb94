import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { deserialize, serialize } from 'node:v8';
import type { Entry } from '../../core/capture/capture';
import { Secrets } from '../../core/capture/masking/secrets';
import { plainReason } from '../errors';
import { Spool } from '../tap/spool';
import { APPENDERS, type Appender } from './appenders';
import { BatchMask } from './batch-mask';
import type { Destination } from './destination';
import { reopen, rewrite, type EarlierRuns } from './earlier-runs';
import type { Addition, GrowingFile } from './growing-file';

/** A pause this many times as long as each look back keeps them to a fifth of the time, however many secrets pass. */
const PAUSE_FACTOR = 4;

/** One version of a run's text. It keeps the masked batches that it was made from, so that they can be masked again. */
class RunText {
  readonly appender: Appender;
  readonly #spool = new Spool();
  /** Where each batch starts in the spool, and where the last one ends. */
  readonly #bounds = [0];
  #opening: string;
  #latest = 0;

  constructor({ format }: Destination, earlier: EarlierRuns, since: number) {
    this.appender = APPENDERS[format](earlier, since);
    this.#opening = earlier.length === 0 ? this.appender.opening : '';
  }

  get batchCount(): number {
    return this.#bounds.length - 1;
  }

  async batch(index: number): Promise<Entry[]> {
    const [start, end] = this.#bounds.slice(index, index + 2) as [number, number];
    return deserialize(await this.#spool.read(start, end - start)) as Entry[];
  }

  async add(masked: Entry[], isLast: boolean): Promise<Addition> {
    // Masking holds some bytes back, and times in a file must not go backwards.
    const batch = masked.map(([record, bytes]): Entry => {
      this.#latest = Math.max(record.at, this.#latest);
      return [{ ...record, at: this.#latest }, bytes];
    });
    this.#spool.append(serialize(batch));
    this.#bounds.push(this.#spool.size);
    const [text, ending] = await this.appender.add(batch, isLast);
    const opening = this.#opening;
    this.#opening = '';
    return [opening + text, ending];
  }

  discard(): Promise<void> {
    return this.#spool.close();
  }
}

/**
 * Adds one run of a tap to its file, masked. A value may be written before anything shows it to be a secret, so
 * each new secret starts a look back through what was written. If it is there, the run is written again.
 */
export class RunFile {
  readonly #destination: Destination;
  readonly #earlier: EarlierRuns;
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

  /** `since` is the clock time at which the run began. */
  constructor(destination: Destination, earlier: EarlierRuns, since: number) {
    this.#destination = destination;
    this.#earlier = earlier;
    this.#since = since;
    this.#secrets = new Secrets({}, { count: earlier.highest.standIn, given: [] });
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
      const addition = await this.#text.add(await this.#mask.mask(entries, isLast), isLast);
      if (this.#file) await this.#file.append(...addition);
      else this.#file = await reopen(this.#destination, this.#earlier.length, addition);
      this.#hasEnded = isLast;
    } catch (error) {
      this.#failure = error;
      throw error;
    } finally {
      if (this.#secrets.known.learned > this.#secretCount) this.#scheduleLookBack();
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
    await Promise.all([this.#file?.close(), this.#text.discard()]);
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
    this.#doubtfulBatches = this.#text.batchCount;
    if (isScheduled) return;
    this.#lookingBack = this.#lookingBack.then(() => this.#lookBack());
    this.#lookingBack.catch((error: unknown) => (this.#failure ??= error));
  }

  async #lookBack(): Promise<void> {
    const [start, batchCount] = [performance.now(), this.#doubtfulBatches];
    this.#doubtfulBatches = 0;
    if (await this.#holdsKnownSecret(batchCount)) await this.#writeAgain();
    const pause = (performance.now() - start) * PAUSE_FACTOR;
    await sleep(pause, undefined, { signal: this.#closing.signal }).catch(() => {});
  }

  /** Masks the first batches again, only to see whether that finds anything. */
  async #holdsKnownSecret(batchCount: number): Promise<boolean> {
    const secrets = this.#secrets.fork();
    const mask = new BatchMask(secrets);
    let isFound = false;
    secrets.onSearched = (_text, spans) => (isFound ||= spans.some(({ spelled }) => spelled !== undefined));
    for (let index = 0; index < batchCount && !isFound; index++) {
      // The tap is ending, and the next look back covers these batches too.
      if (this.#closing.signal.aborted && this.#doubtfulBatches > 0) break;
      await mask.mask(await this.#text.batch(index), index === batchCount - 1);
      await nextTurn();
    }
    return isFound;
  }

  /** Appends go on to the old file until the copy has nearly caught up, so a tap that is killed meanwhile loses nothing. */
  async #writeAgain(): Promise<void> {
    const [oldFile, oldText] = [this.#file!, this.#text];
    const text = new RunText(this.#destination, this.#earlier, this.#since);
    const mask = new BatchMask(this.#secrets);
    let endTurn: (() => void) | undefined;
    const copyRun = async (copy: GrowingFile): Promise<void> => {
      const add = async (entries: Entry[], isLast = false): Promise<void> =>
        copy.append(...(await text.add(await mask.mask(entries, isLast), isLast && this.#hasEnded)));
      let copied = 0;
      const catchUp = async (): Promise<void> => {
        for (const end = oldText.batchCount; copied < end; copied++) await add(await oldText.batch(copied));
      };
      // Under a flood the copy may stop gaining, and then appends have to wait for it.
      for (let behind = Infinity; oldText.batchCount - copied < behind; await catchUp())
        behind = oldText.batchCount - copied;
      await copy.sync();
      endTurn = await this.#takeTurn();
      await catchUp();
      await add([], true);
    };
    try {
      this.#file = await rewrite(this.#destination, this.#earlier.length, copyRun, oldFile.size);
      this.#text = text;
    } catch (error) {
      // The file may have been replaced, so nothing more may be appended through the old handle.
      this.#failure = error;
      throw error;
    } finally {
      endTurn?.();
    }
    await Promise.all([oldFile.close(), oldText.discard()]);
  }
}
