import type { ProtocolId } from '../../capture/records';
import { decodeUtf8 } from '../../framing/bytes';
import { framesIn } from '../../framing/framers';
import { readEnvelope } from '../../framing/json-rpc';
import { Json } from '../../json/json';
import { isAgentCard, isAgentEvent, protocolOfMessage } from '../detect-protocol';
import { partialObject } from '../input/open-file';

/** What the start of a response says about the request that is not in the file. */
interface BodyKind {
  protocol: ProtocolId | undefined;
  /** Whether it is JSON-RPC, and not a bare document of A2A's HTTP+JSON binding. */
  isEnveloped: boolean;
  /** Whether it is the outcome of one tool call or one task, and so can be shown as an operation. */
  isOperation: boolean;
}

export const startsLikeStream = (text: string): boolean =>
  /^\s*(:.*\s+)*(data:|(event|id|retry):.*\s+(data|event|id|retry|):)/.test(text.slice(0, 4096));

export function classifyBody(start: Uint8Array, isStream: boolean): BodyKind {
  const events = isStream ? framesIn('unterminated-sse', start).filter(({ type }) => type === 'event') : [];
  const texts = isStream ? events.flatMap(({ text }) => text || []) : [decodeUtf8(start)];
  const hasEndpoint = events.some(({ sse }) => sse?.event === 'endpoint');
  // The last event may be cut off, so it is parsed leniently and its source text is not used.
  const values = texts.map((text) => Json.of(partialObject(text), ''));
  const envelopes = values.flatMap((json) => (json.get('jsonrpc').exists && readEnvelope(json)) || []);
  if (envelopes.length === 0 && !hasEndpoint) {
    const isOperation = values.some(isAgentEvent) && isOneTask(texts);
    const isAgent = values.some((json) => isAgentEvent(json) || isAgentCard(json));
    return { protocol: isAgent ? 'a2a' : undefined, isEnveloped: false, isOperation };
  }
  const protocol = envelopes.map(protocolOfMessage).find(Boolean) ?? 'mcp';
  const results = envelopes.flatMap((envelope) => (envelope.type === 'result' ? [envelope.result] : []));
  const isOperation =
    protocol === 'a2a'
      ? results.some(isAgentEvent) && isOneTask(texts)
      : !hasEndpoint &&
        results.length <= 1 &&
        (results[0]?.get('content').exists ??
          texts.some((text) => text.includes('"notifications/progress"')));
  return { protocol, isEnveloped: true, isOperation };
}

const isOneTask = (texts: string[]): boolean =>
  new Set(texts.flatMap((text) => /"task_?[iI]d"\s*:\s*"([^"]*)"/.exec(text)?.[1] ?? [])).size <= 1;
