import type { Cause } from '../capture/records';
import { requestText } from '../framing/json-rpc';
import { textAt, withMembers } from '../json/text';
import type { Line } from '../net/line';
import type { HttpRequest } from '../net/ports';
import type { Pace } from '../net/slots';
import type { Transfer } from '../net/transfer';
import type { Endpoint } from './endpoint';
import { isStreaming } from './events';

export const A2A_VERSION = '1.0';

export interface TaskIds {
  taskId?: string | undefined;
  contextId?: string | undefined;
}

/** Writes A2A 1.0 requests and posts them over JSON-RPC. */
export class Session {
  readonly #tenant: string | undefined;
  #lastId = 0;

  constructor(
    readonly line: Line,
    readonly endpoint: Endpoint,
    readonly canStream: boolean,
    tenant: string | undefined,
  ) {
    this.#tenant = tenant;
  }

  request(method: string, params: string | undefined, cause: Cause, pace: Pace): Transfer {
    const request = this.prepare(method, params);
    this.#lastId++;
    return this.line.send({ ...request, protocol: 'a2a', cause, pace });
  }

  /** The next request, exactly as `request` would send it. */
  prepare(method: string, params = '{}'): HttpRequest {
    const needsTenant = this.#tenant !== undefined && textAt(params, 'tenant') === undefined;
    const fullParams = needsTenant ? withMembers(params, { tenant: JSON.stringify(this.#tenant) }) : params;
    return {
      method: 'POST',
      url: this.endpoint.url,
      headers: [
        ['Content-Type', 'application/json'],
        ['Accept', isStreaming(method) ? 'text/event-stream, application/json' : 'application/json'],
        ['A2A-Version', A2A_VERSION],
      ],
      body: requestText(this.#lastId + 1, method, fullParams),
    };
  }
}

/** A send that does not stream returns at once: a blocking one would hide the task's id until its end. */
export function sendParams(method: string, part: string, { taskId, contextId }: TaskIds = {}): string {
  const message = JSON.stringify({ messageId: randomId(), role: 'ROLE_USER', taskId, contextId });
  return withMembers('{}', {
    message: withMembers(message, { parts: `[${part}]` }),
    configuration: isStreaming(method) ? undefined : '{"returnImmediately":true}',
  });
}

export const textPart = (text: string): string => JSON.stringify({ text });

/** crypto.randomUUID is missing on pages served over plain http. */
const randomId = (): string =>
  '10000000-1000-4000-8000-100000000000'.replace(/[01]/g, () =>
    (crypto.getRandomValues(new Uint8Array(1))[0]! % 16).toString(16),
  );
