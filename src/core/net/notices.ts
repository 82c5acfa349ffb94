import type { Retry } from '../capture/records';

/** A button on a notice. It either acts on this connection, or connects again with another address or pins. */
export type Choice = { label: string; take(): void } | Retry;

/** A banner about a connection, with the choices that the user has. */
export interface Notice {
  text: string;
  choices: Choice[];
}
