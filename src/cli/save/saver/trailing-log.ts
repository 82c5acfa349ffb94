import { availableParallelism } from 'node:os';
import { performance } from 'node:perf_hooks';
import { setTimeout as sleep } from 'node:timers/promises';
import type { TimedObservation } from '../../../core/formats/recording';
import { SHARE_EVERY_MS, SharedLog, type Growth } from '../../tap/shared-log';

/** One each for the client, the server, the tap and the saver. */
const ENOUGH_CORES = 4;
/** A log that grows by this much at a time is of a flood, or of a thousand calls a second. */
const HEAVY_BYTES = 12_000;
/** A pause this many times as long as the work before it leaves the traffic nine tenths of a core. */
const PAUSE_FACTOR = 9;
/** So far behind, the saver gives way no more. */
const MAX_LAG_MS = 10_000;

/** A log that is read slowly while its traffic is heavy, on a machine where that would else be slowed. */
export class TrailingLog extends SharedLog {
  #heavyUntil = 0;

  override grow(growth: Growth): void {
    const before = this.size;
    super.grow(growth);
    const isHeavy = this.size - before >= HEAVY_BYTES && availableParallelism() < ENOUGH_CORES;
    this.#heavyUntil = isHeavy ? performance.now() + 2 * SHARE_EVERY_MS : 0;
  }

  override async *read(signal?: AbortSignal): AsyncGenerator<TimedObservation[]> {
    let rested = performance.eventLoopUtilization();
    for await (const batch of super.read(signal)) {
      yield batch;
      const pause = performance.eventLoopUtilization(rested).active * PAUSE_FACTOR;
      const end = performance.now() + Math.min(pause, batch[0]!.time + MAX_LAG_MS - Date.now());
      for (let left; (left = Math.min(end, this.#heavyUntil) - performance.now()) > 0;) await sleep(left);
      rested = performance.eventLoopUtilization();
    }
  }
}
