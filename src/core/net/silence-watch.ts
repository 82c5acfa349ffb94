import { STALL_MS } from '../model/checks/timing/stalls';
import { duration } from '../model/phrases';
import type { LiveConnection } from './live-connection';

/** The model reads no clock, so it takes a record to show it that a call has stalled. Nothing is closed for it. */
export function watchSilence(line: LiveConnection, time: () => number = () => line.clock.now()): void {
  const { recorder, connection, clock } = line;
  const { stalls } = connection.timing;
  const text = `Nothing has come for it in ${duration(STALL_MS)}. It stays open.`;

  function look(): void {
    recorder.asOf(time(), () => {
      const now = recorder.now();
      for (const { id } of stalls.stalledAt(now)) line.note('still waiting', text, { operation: id });
      line.onClose = clock.after(stalls.nextDue(now) - now, look);
    });
  }
  look();
}
