/** Writes a message in each of the three encodings. */
import { arrayText, compact, membersOf, textAt, withMembers } from '../../json/text';
import type { MessageDraft } from '../../net/client/message-draft';
import { randomId } from '../../net/random-id';
import { requireObjectText } from '../../net/usage-error';
import { encodingOf, type Dialect, type Encoding } from '../bindings/binding';

type DraftPart = MessageDraft['parts'][number];

interface SendOptions {
  taskId?: string | undefined;
  contextId?: string | undefined;
  /** Whether the response is to wait for the task to end. Absent for a stream. */
  waits?: boolean | undefined;
  push?: { url: string; token: string } | undefined;
}

interface Writer {
  head: object;
  partsKey: string;
  part(part: DraftPart): string;
  waiting(waits: boolean): object;
  pushKey: string;
}

const json = (value: object): string => JSON.stringify(value);

const merged = (first: string, second = '{}'): string =>
  withMembers(first, Object.fromEntries(membersOf(second)));

const CURRENT: Writer = {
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

const LEGACY: Writer = {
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

const LEGACY_PROTO: Writer = {
  ...LEGACY,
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

const WRITERS: Record<Encoding, Writer> = { '1.0': CURRENT, '0.3': LEGACY, '0.3 proto': LEGACY_PROTO };

export function sendParams(dialect: Dialect, draft: MessageDraft, options: SendOptions): string {
  const writer = WRITERS[encodingOf(dialect)];
  const { taskId, contextId, waits, push } = options;
  const parts = draft.parts.map((part) => withMembers(writer.part(part), { metadata: part.metadata }));
  const message = withMembers(json({ messageId: randomId(), ...writer.head, taskId, contextId }), {
    [writer.partsKey]: arrayText(parts),
    metadata: draft.metadata,
  });
  const configuration = json({ ...(waits !== undefined && writer.waiting(waits)), [writer.pushKey]: push });
  const others = compact(requireObjectText(draft.otherParams ?? '{}', 'The other params'));
  const settings = merged(configuration, textAt(others, 'configuration'));
  return withMembers(others, {
    message: merged(message, textAt(others, 'message')),
    configuration: settings === '{}' ? undefined : settings,
  });
}

/** An agent may drop a message as a duplicate if it has seen its id. */
export function withNewMessageId(params: string): string {
  const message = textAt(params, 'message');
  if (!message?.startsWith('{')) return params;
  return withMembers(params, { message: withMembers(message, { messageId: JSON.stringify(randomId()) }) });
}
