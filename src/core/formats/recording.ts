/** Every file of traffic is read into a `Recording`, whatever its format. */
import type { Entry } from '../capture/capture';
import type { BlindSpot, Observation } from '../capture/records';

/** A record that a tap or another tool observed, with its bytes and its time in milliseconds since 1970. */
export interface TimedObservation {
  observation: Observation;
  bytes: Uint8Array;
  time: number;
}

export interface AddressedObservation extends TimedObservation {
  /** The server's address. Each address becomes a connection. */
  address: string;
}

export interface CaptureInfo {
  name?: string | undefined;
  /** When the first record was made, in milliseconds since 1970. */
  startedAt: number;
}

interface WithRemarks {
  /** Sentences for the user on what was skipped or unreadable. The list is complete once the file has been read. */
  remarks: string[];
}

/** A capture that Wirelens wrote, whose records are loaded as they are. */
export interface CaptureRecording extends WithRemarks, CaptureInfo {
  type: 'capture';
  entries: AsyncIterable<Entry>;
}

/** Traffic that another tool recorded, in order of time. The engine works out its protocols and operations. */
export interface TrafficRecording extends WithRemarks {
  type: 'traffic';
  blindSpots: BlindSpot[];
  /** In batches, since awaiting each costs much of what reading it does. Read a batch to its end before the next. */
  observations: AsyncIterable<Iterable<AddressedObservation>>;
}

export type Recording = CaptureRecording | TrafficRecording;
