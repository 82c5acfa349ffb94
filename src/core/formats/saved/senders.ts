import type { Side } from '../../capture/records';
import { idSpelling, type Envelope } from '../../framing/json-rpc';

const SERVER_REQUEST = /^(sampling|elicitation|roots)\//;
const CLIENT_NOTIFICATION = /^(notifications\/(initialized|roots\/)|ws\/CancelStream)/;

const other = (side: Side): Side => (side === 'client' ? 'server' : 'client');

/** Works out who sent each message of a log that does not say. */
export class Senders {
  /** For each request id, the sides that await an answer, the latest last. Both sides may use the same id. */
  readonly #requesters = new Map<string, Side[]>();

  of(envelope: Envelope, prefix = ''): Side {
    const named = /\bfrom (client|server)\b/i.exec(prefix)?.[1]?.toLowerCase() as Side | undefined;
    if (envelope.type === 'notification') {
      const { method, params } = envelope;
      if (method !== 'notifications/cancelled')
        return named ?? (CLIENT_NOTIFICATION.test(method) ? 'client' : 'server');
      return named ?? this.#requesters.get(idSpelling(params.get('requestId')))?.at(-1) ?? 'client';
    }
    const id = idSpelling(envelope.id);
    const requesters = this.#requesters.get(id) ?? [];
    if (envelope.type === 'request') {
      const side = named ?? (SERVER_REQUEST.test(envelope.method) ? 'server' : 'client');
      requesters.push(side);
      this.#requesters.set(id, requesters);
      return side;
    }
    const requester = requesters.pop() ?? 'client';
    if (requesters.length === 0) this.#requesters.delete(id);
    return named ?? other(requester);
  }
}
