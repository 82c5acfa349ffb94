import { headerValue } from '../../capture/headers';
import type { Identity, RequestRecord } from '../../capture/records';
import { Json } from '../../json/json';
import { parseJson } from '../../json/parse';
import type { Message } from '../../model/exchanges/exchange';
import { partsText } from '../../model/operations/content';
import type { Operation } from '../../model/operations/operation';
import { isFinal } from '../../model/operations/states';
import { oneLine } from '../../model/phrases';
import { hostOf } from '../../net/address';
import type { OperationController } from '../../net/client/driver';
import type { LiveConnection } from '../../net/client/live-connection';
import type { Attribution, TapObserver, ObservedRequest } from '../../net/client/protocol-module';
import { restCallOf } from '../bindings/http-json';
import { partsOf } from '../content';
import { A2aController } from '../drive/controller';
import { Session, type Link } from '../drive/session';
import { SUBPROTOCOL, verbOf, VERBS, versionOf } from '../methods';

/** What belongs to one request or one hop. The rest, such as credentials, the agent will want from us too. */
const OWN_HEADERS =
  /^(host|connection|upgrade|keep-alive|te|transfer-encoding|origin|referer|user-agent|(accept|content|sec)(-.*)?)$/i;

interface SeenCall {
  method: string;
  params: Json;
  taskId: string | undefined;
  link: Link;
}

export class A2aTapObserver implements TapObserver {
  readonly #live: LiveConnection;
  readonly #tasks = new Map<Operation, { session: Session; controller: OperationController }>();
  /** Those of the tasks that the user acts on, which alone may have a socket of our own. */
  readonly #sessionsInUse = new Set<Session>();
  #lastLink: Link | undefined;
  #cardExchange: number | undefined;

  constructor(live: LiveConnection) {
    this.#live = live;
  }

  attribute(sighting: ObservedRequest): Attribution | undefined {
    const { request } = sighting;
    // A file may say which protocol a request belongs to.
    if (request.protocol === 'mcp') return undefined;
    const followed = this.#live.recorder.model.exchanges.get(request.follows);
    if (/\/\.well-known\/agent(-card)?\.json/.test(request.url)) {
      this.#cardExchange = request.exchange;
      return {};
    }
    const call = this.#callIn(sighting);
    if (call) {
      this.#lastLink = call.link;
      return {
        operation: followed?.operation ?? this.#operationFor(call),
        restMethod: call.link.transport === 'http+json' ? call.method : undefined,
      };
    }
    if (followed?.request.protocol === 'a2a') return { operation: followed.operation };
    // A saved response, whose request only a placeholder stands for. Its events are read as any message's are.
    if (request.protocol && request.restMethod)
      return { operation: this.#live.beginOperation(VERBS.stream['1.0'], 'A saved response') };
    if (request.protocol) return {};
    const opener = this.#openerOf(request);
    return headerValue(opener.headers, 'sec-websocket-protocol')?.includes(SUBPROTOCOL) ? {} : undefined;
  }

  identify(message: Message): Identity | undefined {
    for (const session of this.#sessionsInUse) session.socket.receive(message);
    if (!this.#lastLink) return undefined;
    const { version, transport } = this.#lastLink;
    const name = this.#live.recorder.model.exchanges.get(this.#cardExchange)?.document?.get('name').string;
    return { protocol: 'a2a', version, transport, name: oneLine(name ?? hostOf(this.#live.address)) };
  }

  controllerOf(operation: Operation): OperationController | undefined {
    const task = this.#tasks.get(operation);
    if (task) this.#sessionsInUse.add(task.session);
    return task?.controller;
  }

  #openerOf(request: RequestRecord): RequestRecord {
    return this.#live.recorder.model.exchanges.get(request.carrier)?.request ?? request;
  }

  #callIn({ request, envelope, body }: ObservedRequest): SeenCall | undefined {
    const opener = this.#openerOf(request);
    const headers = opener.headers.filter(([name]) => !OWN_HEADERS.test(name));
    if (envelope?.type === 'request') {
      const { method, params } = envelope;
      const verb = verbOf(method);
      // MCP has methods under tasks/ too, whose params are spelled differently.
      if (!verb || (/^tasks\/\w+$/.test(method) && !params.get('id').exists)) return undefined;
      const version = versionOf(method)!;
      const link: Link = {
        version,
        transport: opener.channel === 'websocket' ? 'websocket' : 'json-rpc',
        endpoint: opener,
        tenant: params.get('tenant').string,
        headers,
      };
      return {
        method,
        params,
        link,
        taskId:
          params.get('message').get('taskId').string ??
          params.get('taskId').string ??
          params.get('id').string,
      };
    }
    const rest =
      !envelope &&
      restCallOf(request.method, request.url, headerValue(request.headers, 'a2a-version') === '1.0');
    if (!rest) return undefined;
    const params = Json.parse(parseJson(body).ok ? body : '{}');
    const link: Link = {
      version: rest.version,
      transport: 'http+json',
      endpoint: { url: rest.base },
      headers,
    };
    return {
      method: VERBS[rest.verb][rest.version],
      params,
      link,
      taskId: rest.taskId ?? params.get('message').get('taskId').string,
    };
  }

  #operationFor({ method, params, taskId, link }: SeenCall): Operation {
    const earlier = taskId && [...this.#tasks.keys()].findLast((operation) => operation.taskId === taskId);
    if (earlier && !(isFinal(earlier.state) && params.get('message').exists)) return earlier;
    const operation = this.#live.beginOperation(
      method,
      oneLine(partsText(partsOf(params.get('message')))) || method,
    );
    const session = new Session(this.#live, link);
    this.#tasks.set(operation, { session, controller: new A2aController(session, operation) });
    return operation;
  }
}
