import type { Json } from '../../json/json';
import { idText } from '../../model/exchanges/call-table';
import type { Message } from '../../model/exchanges/exchange';
import type { Variation } from '../../model/protocol';

/** The members that say what a notification is about, and those that have rules of their own. */
const READ =
  /^(level|logger|data|message|total|progress|progressToken|taskId|requestId|io\.modelcontextprotocol\/.*)$/;
/** No rule finds fault with such a key. */
const PLAIN_KEY = /^([a-z]+(\.[a-z]+)*\/)?[a-z](\w*[a-z\d])?$/i;

/** What a server adds of its own, such as a timestamp or a trace's id. */
const extrasIn = (holder: Json): Json[] =>
  holder.keys
    .filter((key) => PLAIN_KEY.test(key) && !READ.test(key))
    .map((key) => holder.get(key))
    .filter(({ string, number }) => (string ?? number) !== undefined);

/**
 * Logs and progress. No rule reads their words, and an operation keeps only the latest. A member of the wrong type is not
 * free, since a finding then rests on its value.
 */
export function variationOfMcp({ envelope }: Message): Variation | undefined {
  if (envelope.type !== 'notification') return undefined;
  const { method, params } = envelope;
  const ofType = (key: string, type: 'string' | 'number'): Json[] =>
    typeof params.get(key).value === type ? [params.get(key)] : [];
  const extras = [params, params.get('_meta')].flatMap(extrasIn);
  if (method === 'notifications/message')
    return { free: [params.get('data'), ...ofType('logger', 'string'), ...extras] };
  const progress = params.get('progress');
  if (method !== 'notifications/progress' || progress.number === undefined) return undefined;
  return {
    free: [...ofType('message', 'string'), ...ofType('total', 'number'), ...extras],
    rising: { at: progress, series: idText(params.get('progressToken')) },
  };
}
