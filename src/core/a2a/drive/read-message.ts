/** Reads a request that sent a message back into a draft, in any dialect. It undoes `sendParams`. */
import { envelopeIn } from '../../framing/decode';
import { Json } from '../../json/json';
import { parseJson } from '../../json/parse';
import { membersOf, objectText, prettyPrint, withMembers } from '../../json/text';
import type { MessageDraft } from '../../net/client/message-draft';
import { restCallOf } from '../bindings/http-json';
import { partsOf, rawPartsOf } from '../content';
import { verbOf, type Verb } from '../methods';

const PUSH_KEYS = ['taskPushNotificationConfig', 'pushNotificationConfig', 'pushNotification'];
const ABOUT_A_PART = new Set(['kind', 'filename', 'mediaType', 'metadata']);
/** The companion's webhook, whose address and token are new for each connection. */
const OWN_WEBHOOK = /^http:\/\/(127\.0\.0\.1|localhost):\d+\/hook\/[^/]+$/;

function callIn(url: string, body: string): [verb: Verb | undefined, params: Json] | undefined {
  const envelope = envelopeIn(body);
  if (envelope?.type === 'request') return [verbOf(envelope.method), envelope.params];
  const parsed = parseJson(body);
  return parsed.ok ? [restCallOf('POST', url, false)?.verb, Json.of(parsed.value, body)] : undefined;
}

/** Nothing if no member is left. */
function without(object: Json, keys: string[]): string | undefined {
  const others = membersOf(object.text).filter(([key]) => !keys.includes(key));
  return others.length > 0 ? objectText(others) : undefined;
}

const metadataOf = (holder: Json): string | undefined =>
  holder.get('metadata').exists ? prettyPrint(holder.get('metadata').text) : undefined;

/** It has one content, of the right type. */
function isWellFormed(part: Json): boolean {
  const [key = '', ...more] = part.keys.filter((name) => !ABOUT_A_PART.has(name));
  const isText = /^(text|raw|url)$/.test(key) && part.get(key).string !== undefined;
  return more.length === 0 && (isText || key === 'data' || key === 'file');
}

/** Nothing for any other request, or for a malformed message, which a draft would put right unasked. */
export function readMessage(url: string, body: string): MessageDraft | undefined {
  const [verb, params] = callIn(url, body) ?? [];
  if (!params || (verb !== 'send' && verb !== 'stream')) return undefined;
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
  const ownPush = PUSH_KEYS.filter((key) => OWN_WEBHOOK.test(configuration.get(key).get('url').string ?? ''));
  const isUsers = /^(user|ROLE_USER)$/.test(message.get('role').string ?? '');
  const otherParams = withMembers(params.text, {
    message: without(message, [
      'kind',
      'messageId',
      'contextId',
      'parts',
      'content',
      'metadata',
      ...(isUsers ? ['role'] : []),
    ]),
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
