import type { Json } from '../../json/json';
import { idText } from '../../model/exchanges/call-table';
import type { Message } from '../../model/exchanges/exchange';
import type { Variation } from '../../model/protocol';

/**
 * Logs and progress. No rule reads their words, and an operation keeps only the latest. A member of the wrong type is not
 * free, since a finding then rests on its value.
 */
export function variationOfMcp({ envelope }: Message): Variation | undefined {
  if (envelope.type !== 'notification') return undefined;
  const { method, params } = envelope;
  const ofType = (key: string, type: 'string' | 'number'): Json[] =>
    typeof params.get(key).value === type ? [params.get(key)] : [];
  if (method === 'notifications/message')
    return { free: [params.get('data'), ...ofType('logger', 'string')] };
  const progress = params.get('progress');
  if (method !== 'notifications/progress' || progress.number === undefined) return undefined;
  return {
    free: [...ofType('message', 'string'), ...ofType('total', 'number')],
    rising: { at: progress, series: idText(params.get('progressToken')) },
  };
}
