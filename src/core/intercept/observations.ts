import type { DeliveryRecord, InterventionRecord } from '../capture/records';
import type { Intervention } from './api';

/** An intervention as a capture keeps it: one record for the message as it came, and one for each that was sent. */
export function observationsOf(
  exchange: number,
  { id: intervention, action: kind, dir, reason, original, delivered }: Intervention,
): { observation: InterventionRecord | DeliveryRecord; bytes: Uint8Array }[] {
  return [
    {
      observation: {
        type: 'intervention',
        exchange,
        intervention,
        kind,
        dir,
        reason,
        deliveries: delivered.length,
      },
      bytes: original,
    },
    ...delivered.map(({ dir, bytes }) => ({
      observation: { type: 'delivery' as const, exchange, intervention, dir },
      bytes,
    })),
  ];
}
