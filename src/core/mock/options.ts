import type { Clock } from '../net/ports';

export interface MockOptions {
  /** A page cannot serve gRPC. */
  isInPage?: boolean;
  clock: Clock;
  /** `recorded` keeps the pauses between messages. */
  pace?: 'recorded' | undefined;
  /** Answers `server/discover` for a server that was recorded before 2026-07-28. Else a client that negotiates falls back. */
  offersModern?: boolean;
  /** Is given the message of each error that says that the recording has no answer. */
  onMiss?: (message: string) => void;
}

/** How long a client has to cancel or steer where the recorded one did. An approval has no limit. */
export const INTERRUPTION_MS = 30_000;
