import { existsSync, readFileSync } from 'node:fs';

const COUNTERS = '/proc/stat';

function readTicks() {
  const [user, nice, system, , , irq, softIrq, stolen] = readFileSync(COUNTERS, 'utf8')
    .match(/\d+/g)
    .map(Number);
  return { stolen, wanted: user + nice + system + irq + softIrq + stolen };
}

/**
 * Gives a way to ask how much of the processor time wanted from now on went to the host's other virtual machines,
 * in percent. Only Linux tells.
 */
export function watchStolenTime() {
  if (!existsSync(COUNTERS)) return undefined;
  const before = readTicks();
  return () => {
    const now = readTicks();
    return Math.round((100 * (now.stolen - before.stolen)) / (now.wanted - before.wanted));
  };
}
