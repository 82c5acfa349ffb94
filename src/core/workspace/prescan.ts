/**
 * Nearly all of a flood holds no secret, and another thread can find that out. It decides nothing else: from the first
 * window that has anything in it, the owner of the secrets searches for itself. So does it if no answer comes.
 */
import { sleep, type Clock } from '../net/ports';
import type { KnownCopy } from '../capture/masking/known/known-values';
import { asCharacters } from '../capture/masking/known/spellings';
import { Secrets } from '../capture/masking/secrets';
import { baseOf, type BodyWindow } from '../capture/masking/windows';

/** Holds a step's windows with their overlaps. Any that do not fit are left to the owner. */
const BUFFER_BYTES = 6 << 20;
/** A step takes the thread about 15 ms. */
const PATIENCE_MS = 250;

export interface PrescanJob {
  known: KnownCopy;
  keys: string[];
  buffer: ArrayBuffer;
  windows: { offset: number; length: number; seenUpTo: number; goesOn: boolean }[];
}

/** Runs `countClean` elsewhere. The buffer goes there and back, since a new one costs more than filling it. */
export type PrescanThread = (job: PrescanJob) => Promise<{ count: number; buffer: ArrayBuffer }>;

/** Counts the windows before the first whose search finds or changes anything. */
export function countClean({ known, keys, buffer, windows }: PrescanJob): number {
  const secrets = new Secrets({ keys });
  secrets.known.adopt(known);
  let hasFound = false;
  // This hears of what is inside base64 too, and of what needs no masking but is counted.
  secrets.onSearched = (_text, found) => (hasFound ||= found.length > 0);
  const first = windows.findIndex(({ offset, length, seenUpTo, goesOn }) => {
    const bytes = new Uint8Array(buffer, offset, length);
    secrets.spansIn(asCharacters(bytes), { seenUpTo, goesOn, bytes });
    return hasFound || secrets.discoveries > 0;
  });
  return first === -1 ? windows.length : first;
}

/** Gives a thread one job at a time. One that has not started, is late or has died gets no other until it answers. */
export class Prescanner {
  readonly #thread: PrescanThread;
  readonly #clock: Clock;
  /** Absent while the thread has it. */
  #buffer: ArrayBuffer | undefined;

  constructor(thread: PrescanThread, clock: Clock) {
    this.#thread = thread;
    this.#clock = clock;
    const known = { permanent: [], recent: [] };
    void this.#ask({ known, keys: [], buffer: new ArrayBuffer(BUFFER_BYTES), windows: [] });
  }

  /** How many of these windows, from the first on, `secrets` need not search. */
  async countClean(wanted: BodyWindow[], secrets: Secrets): Promise<number> {
    const buffer = this.#buffer;
    const known = buffer && !secrets.onSearched && secrets.known.copy();
    if (!known) return 0;
    const { learned } = secrets.known;
    const job: PrescanJob = { known, keys: secrets.keys, buffer, windows: [] };
    this.#buffer = undefined;
    try {
      await pack(wanted, job);
    } catch (error) {
      this.#buffer = buffer;
      throw error;
    }
    const count = await Promise.race([this.#ask(job), sleep(this.#clock, PATIENCE_MS).then(() => 0)]);
    // A draft may have brought another secret meanwhile.
    return secrets.known.learned === learned ? count : 0;
  }

  async #ask(job: PrescanJob): Promise<number> {
    const answer = await this.#thread(job).catch(() => undefined);
    this.#buffer = answer?.buffer;
    return answer?.count ?? 0;
  }
}

async function pack(wanted: BodyWindow[], { buffer, windows }: PrescanJob): Promise<void> {
  let offset = 0;
  for (const { body, start, end, goesOn } of wanted) {
    const base = baseOf(start);
    const length = end - base;
    if (offset + length > buffer.byteLength) return;
    await body.readInto(new Uint8Array(buffer, offset, length), base);
    windows.push({ offset, length, seenUpTo: start - base, goesOn });
    // The search reads four bytes at a time.
    offset += Math.ceil(length / 4) * 4;
  }
}
