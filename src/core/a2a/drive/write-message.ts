/** Writes a message in each of the three JSON shapes. */
import { arrayText, compact, membersOf, textAt, withMembers } from '../../json/text';
import type { MessageDraft } from '../../net/client/message-draft';
import { randomId } from '../../net/random-id';
import { requireObjectText } from '../../net/usage-error';
import type { Dialect } from '../methods';

type DraftPart = MessageDraft['parts'][number];

export interface Sending {
  taskId?: string | undefined;
  contextId?: string | undefined;
  /** Absent for a stream. */
  waits?: boolean | undefined;
  push?: { url: string; token: string } | undefined;
}

interface Shape {
  head: object;
  partsKey: string;
  part(part: DraftPart): string;
  waiting(waits: boolean): object;
  pushKey: string;
}

const json = (value: object): string => JSON.stringify(value);

const merged = (first: string, second = '{}'): string =>
  withMembers(first, Object.fromEntries(membersOf(second)));

const CURRENT: Shape = {
  head: { role: 'ROLE_USER' },
  partsKey: 'parts',
  part(part) {
    const about = json({ filename: part.name, mediaType: part.mediaType || undefined });
    if (part.type === 'data') return merged(`{"data":${part.json}}`, about);
    if (part.type === 'text') return merged(json({ text: part.text }), about);
    return merged(json(part.type === 'link' ? { url: part.url } : { raw: part.base64 }), about);
  },
  waiting: (waits) => (waits ? {} : { returnImmediately: true }),
  pushKey: 'taskPushNotificationConfig',
};

const LEGACY_RPC: Shape = {
  head: { kind: 'message', role: 'user' },
  partsKey: 'parts',
  part(part) {
    if (part.type === 'text') return json({ kind: 'text', text: part.text });
    if (part.type === 'data') return `{"kind":"data","data":${part.json}}`;
    const content = part.type === 'link' ? { uri: part.url } : { bytes: part.base64 };
    return json({
      kind: 'file',
      file: { ...content, mimeType: part.mediaType || undefined, name: part.name },
    });
  },
  waiting: (blocking) => ({ blocking }),
  pushKey: 'pushNotificationConfig',
};

const LEGACY_REST: Shape = {
  ...LEGACY_RPC,
  head: CURRENT.head,
  partsKey: 'content',
  part(part) {
    if (part.type === 'text') return json({ text: part.text });
    if (part.type === 'data') return `{"data":{"data":${part.json}}}`;
    const content = part.type === 'link' ? { fileWithUri: part.url } : { fileWithBytes: part.base64 };
    return json({ file: { ...content, mimeType: part.mediaType || undefined } });
  },
  pushKey: 'pushNotification',
};

export function sendParams({ version, transport }: Dialect, draft: MessageDraft, sending: Sending): string {
  const shape = version === '1.0' ? CURRENT : transport === 'http+json' ? LEGACY_REST : LEGACY_RPC;
  const { taskId, contextId, waits, push } = sending;
  const parts = draft.parts.map((part) => withMembers(shape.part(part), { metadata: part.metadata }));
  const message = withMembers(json({ messageId: randomId(), ...shape.head, taskId, contextId }), {
    [shape.partsKey]: arrayText(parts),
    metadata: draft.metadata,
  });
  const configuration = json({ ...(waits !== undefined && shape.waiting(waits)), [shape.pushKey]: push });
  const others = compact(requireObjectText(draft.otherParams ?? '{}', 'The other params'));
  const settings = merged(configuration, textAt(others, 'configuration'));
  return withMembers(others, {
    message: merged(message, textAt(others, 'message')),
    configuration: settings === '{}' ? undefined : settings,
  });
}

/** An agent may take a message id that it has seen for a duplicate. */
export function withNewMessageId(params: string): string {
  const message = textAt(params, 'message');
  if (!message?.startsWith('{')) return params;
  return withMembers(params, { message: withMembers(message, { messageId: JSON.stringify(randomId()) }) });
}
