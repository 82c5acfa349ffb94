import type { Part } from '../model/content';

/** A message to an agent, in no dialect yet. */
export interface MessageDraft {
  parts: (Part & { metadata?: string; name?: string; mediaType?: string })[];
  /** JSON text. */
  metadata?: string;
  /** Absent: the context of the last task. Null: a new one. */
  contextId?: string | null;
  /** By default it streams if the agent can, and else returns at once and is polled. */
  mode?: 'stream' | 'poll' | 'block';
  /** Asks the agent to post the task's events to the companion too. */
  wantsPush?: boolean;
  /** JSON text: further members of the params, and of their `message` and `configuration`. */
  otherParams?: string;
}

export const textDraft = (text: string): MessageDraft => ({ parts: [{ type: 'text', text }] });
