import { headerValue } from '../../capture/headers';
import type { Identity, Header } from '../../capture/records';
import type { Message } from '../../model/exchanges/exchange';
import { grpcFor } from '../../model/exchanges/grpc';
import type { Operation } from '../../model/operations/operation';
import { isFinal } from '../../model/operations/states';
import { oneLine } from '../../model/phrases';
import { hostOf } from '../../net/address';
import type { OperationController } from '../../net/client/driver';
import type { LiveConnection } from '../../net/client/live-connection';
import type { Attribution, TapObserver, ObservedRequest } from '../../net/client/protocol-module';
import type { Dialect, RecognisedCall } from '../bindings/binding';
import { bindingOfRequest, BINDINGS, recogniseCall } from '../bindings';
import { A2aController } from '../drive/controller';
import { Session } from '../drive/session';
import { VERBS } from '../methods';
import { operationTitle } from './describe';

/** Headers that belong to one request or one hop. The agent will want the rest, such as credentials, from us too. */
const PER_REQUEST_HEADERS =
  /^(host|connection|upgrade|keep-alive|te|transfer-encoding|origin|referer|user-agent|(accept|content|grpc|sec)(-.*)?)$/i;

/** Groups someone else's A2A requests into one operation for each task, and lets the user act on those tasks. */
export class A2aTapObserver implements TapObserver {
  readonly #live: LiveConnection;
  readonly #tasks = new Map<Operation, { session: Session; controller: OperationController }>();
  /** The sessions of the tasks that the user acts on. Only these can have a channel of our own. */
  readonly #sessionsInUse = new Set<Session>();
  #lastCall: Dialect | undefined;
  #cardExchange: number | undefined;

  constructor(live: LiveConnection) {
    this.#live = live;
  }

  attribute({ request, envelope, body }: ObservedRequest): Attribution | undefined {
    // A file may say which protocol a request belongs to.
    if (request.protocol === 'mcp') return undefined;
    if (/\/\.well-known\/agent(-card)?\.json/.test(request.url)) {
      this.#cardExchange = request.exchange;
      return {};
    }
    const { exchanges } = this.#live.recorder.model;
    const followed = exchanges.get(request.follows);
    // A message on a channel has the URL and the headers of its handshake.
    const http = exchanges.get(request.carrier)?.request ?? request;
    const { url, channel, headers } = http;
    const version = headerValue(headers, 'a2a-version');
    const isGrpc = grpcFor(request) !== undefined;
    const call = recogniseCall({ method: request.method, url, channel, version, body, envelope, isGrpc });
    if (call) {
      this.#lastCall = call;
      const operation = followed?.operation ?? this.#operationFor(call, headers);
      return { operation, restMethod: call.restMethod };
    }
    if (followed?.request.protocol === 'a2a') return { operation: followed.operation };
    // What is left makes no call. In a file, the request may still be marked as A2A.
    if (!request.protocol) return BINDINGS.some((binding) => binding.isHandshake?.(http)) ? {} : undefined;
    if (bindingOfRequest(request).hasEnvelopes) return {};
    // This request is the placeholder of a saved response, whose events are read like those of any message.
    return { operation: this.#live.beginOperation(VERBS.stream['1.0'], 'A saved response') };
  }

  identify(message: Message): Identity | undefined {
    for (const session of this.#sessionsInUse) session.receive(message);
    if (!this.#lastCall) return undefined;
    const { version, binding } = this.#lastCall;
    const card = this.#live.recorder.model.exchanges.get(this.#cardExchange)?.document;
    const name = oneLine(card?.get('name').string ?? hostOf(this.#live.address));
    return { protocol: 'a2a', version, transport: binding.transport, name };
  }

  controllerOf(operation: Operation): OperationController | undefined {
    const task = this.#tasks.get(operation);
    if (task) this.#sessionsInUse.add(task.session);
    return task?.controller;
  }

  #operationFor(call: RecognisedCall & Dialect, seenHeaders: Header[]): Operation {
    const { method, params, version, binding, url, tenant, taskId } = call;
    const earlier =
      taskId && this.#live.recorder.model.tasks.latest(taskId, (operation) => this.#tasks.has(operation));
    if (earlier && !(isFinal(earlier.state) && params.get('message').exists)) return earlier;
    const operation = this.#live.beginOperation(method, operationTitle(method, params));
    const headers = seenHeaders.filter(([name]) => !PER_REQUEST_HEADERS.test(name));
    const session = new Session(this.#live, { version, binding, endpoint: { url }, tenant, headers });
    this.#tasks.set(operation, { session, controller: new A2aController(session, operation) });
    return operation;
  }
}
