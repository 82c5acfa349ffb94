import type { Diagnosis } from '../capture/records';
import { diagnoseProbe } from '../net/diagnose-reach';
import type { Driver } from '../net/driver';
import type { Line } from '../net/line';
import { Probes, ProbingStopped, type Probe } from '../net/probes';
import { diagnosisOf, explainAnswer } from '../net/diagnose';
import { detectorsFor } from './protocols';

export const STOPPED: Diagnosis = {
  title: 'Connecting was stopped',
  step: 'Detecting the protocol',
  cause: 'The connection was closed before the server had answered.',
  action: 'Connect again.',
};

/** Finds out what speaks at a line's address, or why nothing does. */
export async function detect(line: Line): Promise<Driver | Diagnosis> {
  const probes = new Probes(line.clock);
  try {
    for (const detector of detectorsFor(line.address)) {
      const found = await detector(line, probes);
      if (found) return found;
    }
    return await diagnoseProbe(mostTelling(probes.made), line, probes);
  } catch (error) {
    if (!(error instanceof ProbingStopped)) throw error;
    const last = probes.made.at(-1);
    return last?.timedOut ? diagnosisOf(last, explainAnswer(last, line.pageOrigin)) : STOPPED;
  }
}

/** A refused sign-in explains every other failure. Else what the address itself said counts, not a guessed card. */
function mostTelling(probes: Probe[]): Probe {
  const address = probes.filter(({ exchange }) => exchange.request.protocol === 'mcp');
  const isRefused = ({ exchange }: Probe): boolean => exchange.response?.status === 401;
  return address.find(isRefused) ?? probes.find(isRefused) ?? address.at(-1) ?? probes.at(-1)!;
}
