import type { Json } from '../json/json';
import type { Action } from '../model/action';
import { isHttpError, type Call, type Exchange, type Message } from '../model/exchange';
import type { Moment, Operation } from '../model/operation';
import type { Reader, ReaderContext, RowFacts } from '../model/protocol';
import { isUnfinished } from '../model/states';
import { listedItems, LISTS } from './lists';
import { OperationReader } from './operation-reader';
import { metaKey } from './revisions';

/** Reads one MCP connection: fills its catalog, and hands each message to the operation that it is about. */
export class McpReader implements Reader {
  readonly #context: ReaderContext;
  readonly #readers = new Map<Operation, OperationReader>();
  /** The server's questions, by the exchange that carries our answer. */
  readonly #answers = new WeakMap<Exchange, Call>();

  constructor(context: ReaderContext) {
    this.#context = context;
  }

  message(message: Message): RowFacts {
    const { envelope, from, call, exchange } = message;
    if (from === 'client') {
      if (call && envelope.type === 'request') this.#readerOf(call.operation)?.request(call, message.at);
      else if (call) this.#answers.set(exchange, call);
      return {};
    }
    if (envelope.type === 'notification')
      return this.#readNotification(message, envelope.method, envelope.params);
    if (!call) return {};
    if (envelope.type === 'request') return this.#readServerRequest(message, call);

    if (envelope.type === 'result') this.#readCatalog(call, envelope.result, message.row);
    const state = this.#readerOf(call.operation)?.answer(message, call);
    return { state, isError: envelope.type === 'error' || envelope.result.get('isError').value === true };
  }

  action(action: Action, operation: Operation): void {
    if (action.kind === 'cancel') this.#readerOf(operation)?.cancel(action);
  }

  ended(exchange: Exchange, { at }: Moment): void {
    this.#readerOf(exchange.operation)?.ended(exchange, at);
    const question = this.#answers.get(exchange);
    if (question && exchange.response && !isHttpError(exchange)) {
      this.#readerOf(question.operation)?.questionOver(question.id.text, at);
    }
  }

  #readNotification(message: Message, method: string, params: Json): RowFacts {
    if (method === 'notifications/cancelled') {
      const withdrawn = this.#context.calls.find('server', params.get('requestId'));
      const activity = 'The server withdrew its question.';
      this.#readerOf(withdrawn?.operation)?.questionOver(withdrawn!.id.text, message.at, activity);
      return { operation: withdrawn?.operation };
    }
    const operation = message.exchange.operation ?? this.#operationNamedIn(params);
    const reader = this.#readerOf(operation);
    if (method.startsWith('notifications/tasks'))
      return { operation, state: reader?.taskStatus(params, message) };
    reader?.notification(message, method, params);
    return { operation };
  }

  #readServerRequest({ at }: Message, call: Call): RowFacts {
    if (call.method !== 'elicitation/create') return {};
    // On the GET stream nothing says which call a question is for. With one call running, that is the one.
    const running = [...this.#readers.keys()].filter(({ state }) => isUnfinished(state));
    call.operation ??=
      this.#operationNamedIn(call.params) ??
      (running.length === 1 && running[0]!.method !== call.method
        ? running[0]
        : this.#context.createOperation(call.method, 'A question from the server', at));
    this.#readerOf(call.operation)?.question(call, at);
    return { state: 'input-required' };
  }

  #operationNamedIn(params: Json): Operation | undefined {
    const token = params.get('progressToken');
    // Our progress tokens are the ids of their requests.
    if (token.exists) return this.#context.calls.find('client', token)?.operation;
    const taskId =
      params.get('taskId').string ?? params.get('_meta').get(metaKey('related-task')).get('taskId').string;
    return taskId === undefined
      ? undefined
      : [...this.#readers.keys()].findLast((op) => op.taskId === taskId);
  }

  #readCatalog({ method, params }: Call, result: Json, row: number): void {
    const { catalog } = this.#context;
    const list = LISTS.find((candidate) => candidate.method === method);
    if (list) {
      const earlierPages = params.get('cursor').exists ? catalog[list.kind] : [];
      catalog[list.kind] = earlierPages.concat(listedItems(list, result));
    } else if (method === 'initialize' || method === 'server/discover') {
      const description = result.get('instructions').string ?? '';
      catalog.about = { description, facts: result.get('capabilities').keys, row };
    } else return;
    this.#context.catalogChanged();
  }

  #readerOf(operation: Operation | undefined): OperationReader | undefined {
    if (operation && !this.#readers.has(operation))
      this.#readers.set(operation, new OperationReader(operation));
    return operation && this.#readers.get(operation);
  }
}
