import { setTimeout as sleep } from 'node:timers/promises';
import { clock } from '../../browser/clock';
import type { Sighted } from '../../core/formats/recording';
import { unpack, type TapEntry } from '../../core/relay/messages';
import { saveCapture } from '../capture-files';
import { nodeEngine } from '../node-engine';
import { tell } from '../terminal';
import { plainReason } from '../plain-reason';
import type { TapLog } from './log';

const MIN_PAUSE_MS = 1000;
/** So that writing takes at most a tenth of the time, however large the capture. */
const PAUSE_FACTOR = 10;

/**
 * Keeps a file up to date with the tap, since a client may end a stdio server without warning.
 * Returns what writes it for the last time.
 */
export function keepSaving(log: TapLog, path: string): () => Promise<void> {
  const engine = nodeEngine();
  const feed = log.watch(new AbortController().signal);
  let seen = 0;
  async function* sightings(): AsyncGenerator<Sighted> {
    for (let piece = await feed.read(); 'bytes' in piece; piece = await feed.read()) {
      const [entry, bytes] = unpack<TapEntry>(piece.bytes);
      yield { ...entry, bytes };
      seen++;
    }
  }
  void engine.observe(log.address, 'relay', log.since, sightings());

  let writing = Promise.resolve();
  let isOver = false;
  async function keepUp(): Promise<void> {
    for (let version = await engine.nextChange(0); !isOver; version = await engine.nextChange(version)) {
      const before = clock.now();
      await (writing = saveCapture(engine, path).catch((error: unknown) => tell(plainReason(error))));
      await sleep(Math.max(MIN_PAUSE_MS, (clock.now() - before) * PAUSE_FACTOR));
    }
  }
  void keepUp();

  return async () => {
    isOver = true;
    for (const { length } = log; seen < length;) await clock.nextTask();
    await writing;
    await saveCapture(engine, path);
  };
}
