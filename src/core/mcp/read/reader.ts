import type { Side } from '../../capture/records';
import type { Json } from '../../json/json';
import type { Call, Exchange, Message } from '../../model/exchanges/exchange';
import { IndexMap } from '../../model/index-map';
import type { Action } from '../../model/operations/action';
import { whyUndelivered } from '../../model/operations/delivery';
import type { Moment, Operation } from '../../model/operations/operation';
import type { Question } from '../../model/operations/question';
import { isFinal, isUnfinished } from '../../model/operations/states';
import type { Reader, ReaderContext, RowFacts } from '../../model/protocol';
import { listedItems, listOf, LISTS, type ServerFeatures } from '../lists';
import { metaIn } from '../meta';
import { OperationReader } from './operation-reader';
import { isQuestion } from './questions';

/** If a call ends while its question is open, the form is kept, along with what was typed into it. */
function noteExpiry(operation: Operation | undefined, wasOpen: Question | undefined): void {
  if (wasOpen && operation?.questions.length === 0) operation.expiredQuestion = wasOpen;
}

/** Reads one MCP connection, and hands each message to the operation that it is about. */
export class McpReader implements Reader {
  readonly #context: ReaderContext;
  readonly #readers = new IndexMap<OperationReader>();
  /** The operations that were not seen to have ended since they were last read. */
  readonly #running = new Set<Operation>();
  /** The server's questions, by the exchange that carries the answer. */
  readonly #answers = new WeakMap<Exchange, Call>();
  /** The operations that are being cancelled, by the exchange that carries the notification. */
  readonly #cancels = new WeakMap<Exchange, OperationReader>();
  #features: ServerFeatures = { isModern: false, capabilities: undefined };

  constructor(context: ReaderContext) {
    this.#context = context;
  }

  message(message: Message): RowFacts {
    const { envelope, from, call } = message;
    if (from === 'client') return this.#readClient(message);
    if (envelope.type === 'notification')
      return this.#readNotification(message, envelope.method, envelope.params);
    if (!call) return {};
    if (envelope.type === 'request') return this.#readServerRequest(message, call);

    if (envelope.type === 'result') this.#readCatalog(call, envelope.result, message.row);
    const question = call.operation?.openQuestion;
    const state = this.#readerOf(call.operation)?.answer(message, call);
    noteExpiry(call.operation, question);
    if (call.operation?.state === 'completed') this.#running.delete(call.operation);
    return { state, isError: envelope.type === 'error' || envelope.result.get('isError').value === true };
  }

  about(params: Json, from: Side, exchange: Exchange): Operation | undefined {
    const id = params.get('requestId');
    return id.exists
      ? this.#context.calls.find(from, id, exchange)?.operation
      : this.#operationNamedIn(params, exchange);
  }

  action(action: Action, operation: Operation): void {
    // A tap's intervention says what came of cancelling another client's call.
    if (this.#context.isObserved) return;
    if (action.kind === 'cancel' || action.kind === 'steer') this.#readerOf(operation)?.stop(action);
  }

  ended(exchange: Exchange, { at }: Moment): void {
    const asked = exchange.operation?.openQuestion;
    this.#readerOf(exchange.operation)?.ended(exchange, at);
    noteExpiry(exchange.operation, asked);
    if (exchange.operation && isFinal(exchange.operation.state)) this.#running.delete(exchange.operation);
    const question = this.#answers.get(exchange);
    if (question && whyUndelivered(exchange) === undefined)
      this.#readerOf(question.operation)?.questionAnswered(question.id.text, exchange.action, at);
    this.#cancels.get(exchange)?.noticeEnded(exchange, at);
  }

  /** Fills the catalog from what the server says of itself, and from its lists. */
  #readCatalog({ method, params, operation }: Call, result: Json, row: number): void {
    const { catalog } = this.#context;
    const list = listOf(method);
    // A page that the user requested by hand must not replace the catalog's list.
    if (operation) return;
    if (list) {
      const isContinuation = params.get('cursor').exists;
      const earlierPages = isContinuation ? catalog[list.kind] : [];
      catalog[list.kind] = earlierPages.concat(listedItems(list, result, this.#features));
      this.#context.catalogChanged({ section: list.kind, row, member: list.member, isContinuation });
    } else if (method === 'initialize' || method === 'server/discover') {
      const capabilities = result.get('capabilities');
      this.#features = { isModern: method === 'server/discover', capabilities };
      catalog.about = { description: result.get('instructions').string ?? '', facts: capabilities.keys, row };
      const lacking = LISTS.flatMap(({ kind, capability }) =>
        capabilities.get(capability).exists ? [] : kind,
      );
      for (const kind of lacking) catalog[kind] = [];
      this.#context.catalogChanged({ section: 'about', row, lacking });
    }
  }

  #readClient({ envelope, call, exchange, at }: Message): RowFacts {
    if (envelope.type === 'request') this.#readerOf(call?.operation)?.request(call!, at);
    else if (call) this.#answers.set(exchange, call);
    else if (envelope.type === 'notification' && envelope.method === 'notifications/cancelled') {
      const named = this.#context.calls.find('client', envelope.params.get('requestId'), exchange);
      const reader = this.#readerOf(exchange.action ? exchange.operation : named?.operation);
      if (reader) this.#cancels.set(exchange, reader);
      reader?.noticeSent(exchange);
      return { operation: exchange.operation ?? named?.operation };
    }
    return {};
  }

  #readNotification(message: Message, method: string, params: Json): RowFacts {
    const { exchange, at } = message;
    if (method === 'notifications/cancelled') {
      const { calls } = this.#context;
      const own = calls.find('client', params.get('requestId'), exchange);
      const withdrawn = calls.find('server', params.get('requestId'), exchange);
      if (!withdrawn && own?.method === 'subscriptions/listen') {
        this.#readerOf(own.operation)?.endedByServer(params.get('reason').string, at);
        return { operation: own.operation };
      }
      this.#readerOf(withdrawn?.operation)?.questionOver(withdrawn!.id.text, at, true);
      return { operation: withdrawn?.operation };
    }
    const operation = exchange.operation ?? this.#operationNamedIn(params, exchange);
    const reader = this.#readerOf(operation);
    if (method.startsWith('notifications/tasks'))
      return { operation, state: reader?.taskStatus(params, message) };
    reader?.notification(message, method, params);
    return { operation };
  }

  #readServerRequest({ at, exchange }: Message, call: Call): RowFacts {
    if (!isQuestion(call.method)) return {};
    // On a shared stream nothing says which call a question is for. With one call running, that is the one.
    for (const operation of this.#running)
      if (!isUnfinished(operation.state)) this.#running.delete(operation);
    const running = [...this.#running];
    call.operation ??=
      this.#operationNamedIn(call.params, exchange) ??
      (running.length === 1 && !isQuestion(running[0]!.method)
        ? running[0]
        : this.#context.createOperation(
            `asked${exchange.request.exchange}.${exchange.eventCount}`,
            call.method,
            'A question from the server',
            at,
          ));
    this.#readerOf(call.operation)?.question(call, at);
    return { state: 'input-required' };
  }

  #operationNamedIn(params: Json, exchange: Exchange): Operation | undefined {
    const { calls } = this.#context;
    const token = params.get('progressToken');
    if (token.exists)
      return calls.withProgressToken('client', token, exchange).findLast((call) => call.operation)?.operation;
    const subscription = metaIn(params, 'subscriptionId');
    const taskId = params.get('taskId').string ?? metaIn(params, 'related-task').get('taskId').string;
    if (taskId !== undefined) return this.#context.operationOfTask(taskId);
    return subscription.exists ? calls.find('client', subscription, exchange)?.operation : undefined;
  }

  #readerOf(operation: Operation | undefined): OperationReader | undefined {
    if (!operation) return undefined;
    if (operation.state !== 'completed') this.#running.add(operation);
    let reader = this.#readers.get(operation.ordinal);
    if (!reader) this.#readers.set(operation.ordinal, (reader = new OperationReader(operation)));
    return reader;
  }
}
