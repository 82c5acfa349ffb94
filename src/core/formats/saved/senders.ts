import type { Side } from '../../capture/records';
import type { Envelope } from '../../framing/json-rpc';

const SERVER_REQUEST = /^(sampling|elicitation|roots)\//;
const CLIENT_NOTIFICATION = /^(notifications\/(initialized|roots\/)|ws\/CancelStream)/;

const other = (side: Side): Side => (side === 'client' ? 'server' : 'client');

/** Works out who sent each message of a log that does not say. */
export class Sides {
  /** By id: who awaits an answer, the latest last. Each side counts its own ids. */
  readonly #askers = new Map<string, Side[]>();

  of(envelope: Envelope, prefix = ''): Side {
    const named = /\bfrom (client|server)\b/i.exec(prefix)?.[1]?.toLowerCase() as Side | undefined;
    if (envelope.type === 'notification') {
      const { method, params } = envelope;
      if (method !== 'notifications/cancelled')
        return named ?? (CLIENT_NOTIFICATION.test(method) ? 'client' : 'server');
      return named ?? this.#askers.get(params.get('requestId').text)?.at(-1) ?? 'client';
    }
    const id = envelope.id.text;
    const askers = this.#askers.get(id) ?? [];
    if (envelope.type === 'request') {
      const side = named ?? (SERVER_REQUEST.test(envelope.method) ? 'server' : 'client');
      askers.push(side);
      this.#askers.set(id, askers);
      return side;
    }
    const asker = askers.pop() ?? 'client';
    if (askers.length === 0) this.#askers.delete(id);
    return named ?? other(asker);
  }
}
