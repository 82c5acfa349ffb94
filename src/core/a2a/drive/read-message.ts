/** Reads a request that sent a message back into a draft, in any dialect. It undoes `sendParams`. */
import { envelopeIn } from '../../framing/decode';
import type { Json } from '../../json/json';
import { membersOf, objectText, prettyPrint, withMembers } from '../../json/text';
import type { MessageDraft } from '../../net/client/message-draft';
import { recogniseCall } from '../bindings/index';
import { partsOf, rawPartsOf } from '../content';
import { isSendVerb, PUSH_CONFIG_KEYS, verbOf } from '../methods';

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
  const call = recogniseCall({ method: 'POST', url, body, envelope: envelopeIn(body) });
  const verb = call && verbOf(call.method);
  if (!call || !isSendVerb(verb)) return undefined;
  const { params } = call;
  const [message, configuration] = [params.get('message'), params.get('configuration')];
  const rawParts = rawPartsOf(message);
  if (rawParts.length === 0 || !rawParts.every(isWellFormed)) return undefined;

  const parts = partsOf(message).map((part, index) => {
    const raw = rawParts[index]!;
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
  const isFromUser = /^(user|ROLE_USER)$/.test(message.get('role').string ?? '');
  const otherParams = withMembers(params.text, {
    message: without(message, isFromUser ? [...DRAFTED_MEMBERS, 'role'] : DRAFTED_MEMBERS),
    configuration: without(configuration, ['returnImmediately', 'blocking', ...ownPush]),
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
