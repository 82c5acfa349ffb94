import type { Retry } from '../capture/records';

/** One thing that the user can do about a notice: something on this connection, or connecting anew. */
export type Choice = { label: string; take(): void } | Retry;

/** Something about a connection that the user may want to decide. */
export interface Notice {
  text: string;
  choices: Choice[];
}

/** A driver's knob, which can be turned while connected. A switch is "on" or "off". */
export interface Setting {
  label: string;
  hint?: string;
  control: 'switch' | 'lines' | 'json' | 'button' | { options: string[] };
  value: string;
  set(value: string): void | Promise<void>;
}
