// What the SDKs need in order to run in any worker.
import { config } from 'zod';

// Zod otherwise probes for `new Function`, and a content security policy reports even the caught attempt.
config({ jitless: true });

// Browsers withhold this on insecure origins, and the A2A SDK calls it for every id.
if (typeof crypto.randomUUID !== 'function') crypto.randomUUID = randomUuid;

function randomUuid(): ReturnType<Crypto['randomUUID']> {
  const digits = Array.from(crypto.getRandomValues(new Uint8Array(30)), (byte) => (byte % 16).toString(16));
  const take = (count: number): string => digits.splice(0, count).join('');
  return `${take(8)}-${take(4)}-4${take(3)}-8${take(3)}-${take(12)}`;
}
