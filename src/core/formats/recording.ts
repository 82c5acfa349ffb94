/** What every file of traffic is read as, whatever its format. */
import type { Entry } from '../capture/capture';
import type { BlindSpot, Observation } from '../capture/records';

/** Something that another party saw, and the clock time at which it did. */
export interface TimedObservation {
  observation: Observation;
  bytes: Uint8Array;
  time: number;
}

export interface CaptureInfo {
  name?: string | undefined;
  /** The clock time of the first record. */
  startedAt: number;
}

interface Remarked {
  /** What was skipped or could not be read, each in a sentence. Complete once the reading has ended. */
  remarks: string[];
}

/** Our own records, which need no interpreting. */
export interface CaptureRecording extends Remarked, CaptureInfo {
  type: 'capture';
  entries: AsyncIterable<Entry>;
}

/** Someone else's traffic, in order of time. Each address becomes a connection. */
export interface TrafficRecording extends Remarked {
  type: 'traffic';
  blindSpots: BlindSpot[];
  observations: AsyncIterable<TimedObservation & { address: string }>;
}

export type Recording = CaptureRecording | TrafficRecording;
