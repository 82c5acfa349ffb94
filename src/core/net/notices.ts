import type { Retry } from '../capture/records';

/** One thing that the user can do about a notice: something on this connection, or connecting anew. */
export type Choice = { label: string; take(): void } | Retry;

/** Something about a connection that the user may want to decide. */
export interface Notice {
  text: string;
  choices: Choice[];
}
