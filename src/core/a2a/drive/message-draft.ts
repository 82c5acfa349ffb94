/** Writes a draft as a message's params in each of the three encodings, and reads a request back into a draft. */
import { envelopeIn } from '../../framing/decode';
import { Json } from '../../json/json';
import { arrayText, compact, membersOf, objectText, prettyPrint, textAt, withMembers } from '../../json/text';
import type { MessageDraft } from '../../net/client/message-draft';
import { randomId } from '../../net/random-id';
import { requireObjectText } from '../../net/require-json';
import { encodingOf, type Dialect, type Encoding } from '../bindings/binding';
import { recogniseCall } from '../bindings';
import { partAsWritten, rawPartsOf, wrapsData } from '../content';
import { isSendVerb, PUSH_CONFIG_KEYS, verbOf, VERBS } from '../methods';

type DraftPart = MessageDraft['parts'][number];

/** Where the agent is to post a task's events. */
export interface Push {
  url: string;
  token: string;
}

interface SendOptions {
  taskId?: string | undefined;
  contextId?: string | undefined;
  /** Whether the response is to wait for the task to end. Absent for a stream. */
  waits?: boolean | undefined;
  push?: Push | undefined;
}

interface Writer {
  head: object;
  partsKey: string;
  part(part: DraftPart): string;
  waiting(waits: boolean): object;
  pushKey: string;
  /** What a configuration must have, if there is one. */
  required?: object;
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
  // Agents up to 0.2.5 refuse a configuration without it, and their cards need not state a version. Empty means any.
  required: { acceptedOutputModes: [] },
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
  required: {},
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
    configuration: settings === '{}' ? undefined : merged(json(writer.required ?? {}), settings),
  });
}

/** An agent may drop a message as a duplicate if it has seen its id. */
export function withNewMessageId(params: string): string {
  const message = textAt(params, 'message');
  if (!message?.startsWith('{')) return params;
  return withMembers(params, { message: withMembers(message, { messageId: JSON.stringify(randomId()) }) });
}

/** The members of a message that a draft has fields for, or writes anew. */
const DRAFTED_MEMBERS = ['kind', 'messageId', 'contextId', 'parts', 'content', 'metadata'];
const PART_METADATA = new Set(['kind', 'filename', 'mediaType', 'metadata']);
/** The companion's webhook, whose address and token are new for each connection. */
const OWN_WEBHOOK = /^http:\/\/(127\.0\.0\.1|localhost):\d+\/hook\/[^/]+$/;

/** The object's text without these members, or undefined if none is left. */
function without(object: Json, keys: string[]): string | undefined {
  const others = membersOf(object.text).filter(([key]) => !keys.includes(key));
  return others.length > 0 ? objectText(others) : undefined;
}

const metadataOf = (holder: Json): string | undefined =>
  holder.get('metadata').exists ? prettyPrint(holder.get('metadata').text) : undefined;

/** Whether a part has exactly one content member, of the right type. */
function isWellFormed(part: Json): boolean {
  const [key = '', ...more] = part.keys.filter((name) => !PART_METADATA.has(name));
  const isText = /^(text|raw|url)$/.test(key) && part.get(key).string !== undefined;
  return more.length === 0 && (isText || key === 'data' || key === 'file');
}

/** Undefined for any other request, and for a malformed message, which a draft would silently correct. */
export function readMessage(url: string, body: string): MessageDraft | undefined {
  // This runs in the page, which does not load gRPC's codec.
  if (/\.A2AService\/Send(Streaming)?Message$/.test(url)) {
    const params = Json.tryParse(body);
    const names = VERBS[url.endsWith('/SendMessage') ? 'send' : 'stream'];
    return params && draftOf(names[url.includes('/lf.a2a.') ? '1.0' : '0.3'], params);
  }
  const call = recogniseCall({ method: 'POST', url, body, envelope: envelopeIn(body) });
  return call && draftOf(call.method, call.params);
}

export function draftOf(method: string, params: Json): MessageDraft | undefined {
  const verb = verbOf(method);
  if (!isSendVerb(verb)) return undefined;
  const [message, configuration] = [params.get('message'), params.get('configuration')];
  const rawParts = rawPartsOf(message);
  if (rawParts.length === 0 || !rawParts.every(isWellFormed)) return undefined;

  const parts = rawParts.map((raw) => {
    const part = partAsWritten(raw, wrapsData(message));
    return {
      name: raw.get('filename').string,
      mediaType: raw.get('mediaType').string ?? raw.get('file').get('mimeType').string,
      ...(part.type === 'data' ? { ...part, json: prettyPrint(part.json) } : part),
      metadata: metadataOf(raw),
    };
  });
  const waits =
    configuration.get('returnImmediately').value !== true && configuration.get('blocking').value !== false;
  const ownPush = PUSH_CONFIG_KEYS.filter((key) =>
    OWN_WEBHOOK.test(configuration.get(key).get('url').string ?? ''),
  );
  const noModes = configuration.get('acceptedOutputModes').text === '[]' ? ['acceptedOutputModes'] : [];
  const isFromUser = /^(user|ROLE_USER)$/.test(message.get('role').string ?? '');
  const otherParams = withMembers(params.text, {
    message: without(message, isFromUser ? [...DRAFTED_MEMBERS, 'role'] : DRAFTED_MEMBERS),
    configuration: without(configuration, ['returnImmediately', 'blocking', ...ownPush, ...noModes]),
  });
  return {
    parts,
    metadata: metadataOf(message),
    contextId: message.get('contextId').string ?? null,
    mode: verb === 'stream' ? 'stream' : waits ? 'block' : 'poll',
    wantsPush: ownPush.length > 0 || undefined,
    otherParams: otherParams === '{}' ? undefined : prettyPrint(otherParams),
  };
}
