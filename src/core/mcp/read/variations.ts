import { idText } from '../../model/exchanges/call-table';
import type { Message } from '../../model/exchanges/exchange';
import type { Variation } from '../../model/protocol';

/** Logs and progress. No rule reads their words, and an operation keeps only the latest. */
export function variationOfMcp({ envelope }: Message): Variation | undefined {
  if (envelope.type !== 'notification') return undefined;
  const { method, params } = envelope;
  if (method === 'notifications/message') return { free: [params.get('data'), params.get('logger')] };
  const progress = params.get('progress');
  if (method !== 'notifications/progress' || progress.number === undefined) return undefined;
  return {
    free: [params.get('message'), params.get('total')],
    rising: { at: progress, series: idText(params.get('progressToken')) },
  };
}
