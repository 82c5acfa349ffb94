import type { Encoding } from '../../a2a/bindings/binding';

/** A recording can be played in any binding that shares its encoding. */
export const DIALECTS: Record<Encoding, string> = {
  '1.0': 'A2A 1.0',
  '0.3': 'A2A 0.3 over JSON-RPC',
  '0.3 proto': 'A2A 0.3 over HTTP+JSON or gRPC',
};
