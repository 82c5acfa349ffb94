import { Json } from '../../json/json';
import { prettyPrint, textAt, withMembers } from '../../json/text';
import type { Part } from '../../model/operations/content';

/** A message to an agent, independent of the A2A version and binding. */
export interface MessageDraft {
  parts: (Part & { metadata?: string; name?: string; mediaType?: string })[];
  /** JSON text. */
  metadata?: string;
  /** Undefined continues the context of the last task, and null starts a new one. */
  contextId?: string | null;
  /** The default is `stream` if the agent can stream, and otherwise `poll`. */
  mode?: 'stream' | 'poll' | 'block';
  /** Asks the agent to post the task's events to the companion too. */
  wantsPush?: boolean;
  /** JSON text: further members of the params, and of their `message` and `configuration`. */
  otherParams?: string;
}

export const textDraft = (text: string): MessageDraft => ({ parts: [{ type: 'text', text }] });

/** The task that a draft is addressed to, as when a reply is edited and sent again. */
export const addressedTask = ({ otherParams = '' }: MessageDraft): string | undefined =>
  Json.tryParse(otherParams)?.get('message').get('taskId').string;

const unlessEmpty = (object: string): string | undefined => (object === '{}' ? undefined : object);

export function withoutTask(draft: MessageDraft): MessageDraft {
  if (!draft.otherParams || addressedTask(draft) === undefined) return draft;
  const message = unlessEmpty(withMembers(textAt(draft.otherParams, 'message')!, { taskId: undefined }));
  const others = unlessEmpty(withMembers(draft.otherParams, { message }));
  return { ...draft, otherParams: others && prettyPrint(others) };
}
