import type { Identity } from '../capture/records';
import { Json } from '../json/json';
import { partsText } from '../model/content';
import type { Operation } from '../model/operation';
import { oneLine } from '../model/phrases';
import type { Driver, Notice, Pilot } from '../net/driver';
import type { HttpRequest } from '../net/ports';
import { UsageError } from '../net/usage-error';
import { partsOf } from './content';
import { A2aPilot } from './pilot';
import { A2A_VERSION, sendParams, textPart, type Session } from './session';

export class A2aDriver implements Driver {
  readonly identity: Identity;
  readonly #session: Session;
  readonly #pilots = new Map<Operation, Pilot>();

  constructor(session: Session, name: string) {
    this.identity = { protocol: 'a2a', version: A2A_VERSION, transport: 'json-rpc', name };
    this.#session = session;
  }

  /** The card was the catalog. */
  async start(): Promise<void> {}

  request(method: string, params: string | undefined): Operation {
    const text = partsText(partsOf(Json.parse(params ?? '{}').get('message')));
    const operation = this.#session.line.beginOperation(method, oneLine(text) || method);
    this.#pilots.set(operation, new A2aPilot(this.#session, operation, params));
    return operation;
  }

  message(text: string): Operation {
    if (text.trim() === '') throw new UsageError('Write a message first.');
    const method = this.#session.canStream ? 'SendStreamingMessage' : 'SendMessage';
    return this.request(method, sendParams(method, textPart(text)));
  }

  preview(method: string, params: string | undefined): HttpRequest {
    return this.#session.line.complete(this.#session.prepare(method, params));
  }

  pilot(operation: Operation): Pilot | undefined {
    return this.#pilots.get(operation);
  }

  notice(): Notice | undefined {
    return this.#session.endpoint.notice();
  }

  choose(choice: string): void {
    this.#session.endpoint.choose(choice);
  }
}
