import { errorText } from '../../framing/json-rpc';
import type { Json } from '../../json/json';
import {
  isOnChannel,
  isStream,
  type Call,
  type Exchange,
  type Message,
} from '../../model/exchanges/exchange';
import { withCause } from '../../model/causes';
import { giveUpUnanswered } from '../../model/exchanges/unanswered';
import { whyUndelivered } from '../../model/operations/delivery';
import type { Moment, Operation } from '../../model/operations/operation';
import { isActive } from '../../model/operations/states';
import { Transcript } from '../../model/operations/transcript';
import { originOf } from '../../model/operations/origin';
import type { Reader, ReaderContext, Repeat, RowFacts } from '../../model/protocol';
import { endedStreamId } from '../bindings/websocket';
import { fillCatalog, isCard } from '../card/card';
import { taskIdIn } from '../content';
import { hasReason } from '../errors';
import { eventIn, type AgentEvent } from '../events';
import { followsTask, isStreaming, verbOf } from '../methods';
import { TaskReader } from './task-reader';

/** Reads one A2A connection: the card into the catalog, and task events into operations. */
export class A2aReader implements Reader {
  readonly #context: ReaderContext;
  /** A client stops reading at an error, though the agent, which knows nothing of it, goes on sending. */
  readonly #failedByTap = new WeakSet<Call>();
  readonly #tasks = new Map<Operation, TaskReader>();

  constructor(context: ReaderContext) {
    this.#context = context;
  }

  document(json: Json, row: number): void {
    if (!isCard(json)) return;
    fillCatalog(this.#context.catalog, json, row);
    this.#context.catalogChanged({ section: 'about', row, member: 'skills' });
  }

  message(message: Message): RowFacts {
    const { envelope, call, exchange, from } = message;
    const endedId = endedStreamId(message);
    if (endedId) return this.#readStreamEnd(endedId, message);
    if (call && from === 'client') this.#readRequest(call, message);
    else if (call && envelope.type === 'error') this.#readError(call, envelope.error, message);
    if (call && message.isInjected && envelope.type === 'error') this.#failedByTap.add(call);
    if (from === 'client' || envelope.type !== 'result') return {};

    const event = eventIn(message);
    const state = event?.state;
    if (!call)
      return event && exchange.request.channel === 'webhook' ? this.#readPush(event, message) : { state };
    if (!this.#failedByTap.has(call)) this.#readResult(call, envelope.result, event, message);
    const isEvent = isStream(exchange) || (exchange.isCarrier && isStreaming(call.method));
    return isEvent && event ? { kind: 'event', method: event.name, state } : { state };
  }

  needsRepeats({ operation, row }: Message): boolean {
    const task = operation && this.#tasks.get(operation);
    return !!task && task.steadyRow !== row;
  }

  repeats(message: Message, repeats: Repeat[]): void {
    if (message.operation) this.#tasks.get(message.operation)?.repeats(eventIn(message)!, message, repeats);
  }

  /** The end of a request ends its operation only if there is no task yet. A task outlives its requests. */
  ended(exchange: Exchange, moment: Moment): void {
    const { at } = moment;
    const { operation, call } = exchange;
    if (!operation || !call) return;
    // It has already been given up, with a better reason than we could give here.
    if (operation.taskId === undefined && operation.state === 'unknown') return;
    if (operation.taskId !== undefined) {
      const why = exchange.request.isObserved && !call.answered && whyUndelivered(exchange);
      if (why && exchange.close?.by !== 'client')
        this.#taskOf(operation).requestFailed(`${call.method} failed: ${why}`, exchange, moment);
      if (exchange.action && isStreaming(call.method)) this.#taskOf(operation).answerEnded(exchange);
    } else if (call.answered && !exchange.interference?.alteration)
      operation.giveUp('unknown', 'The agent answered with neither a task nor a message.', at);
    else giveUpUnanswered(operation, exchange, at);
  }

  #readRequest(call: Call, moment: Moment): void {
    const { operation, method, params, exchange } = call;
    if (!operation || !followsTask(operation.method)) return;
    if (isStreaming(method)) operation.stream = exchange;
    this.#taskOf(operation, taskIdIn(params)).request(call, moment);
  }

  #readResult(call: Call, result: Json, event: AgentEvent | undefined, message: Message): void {
    const { operation } = call;
    if (verbOf(call.method) === 'card') this.document(result, message.row);
    if (!operation) return;
    if (!followsTask(operation.method)) {
      operation.closingParts = [{ type: 'data', json: result.text || 'null' }];
      operation.origin = result.text ? originOf(result, message.row) : undefined;
      operation.enter('completed', message.at);
      // A get or a cancel by id may be the only sign that a waiting task has ended.
      if (event?.name === 'task' && event.endsTask) {
        const owner = this.#ownerOf(event.taskId);
        if (owner) this.#taskOf(owner).event(event, call.exchange, message);
      }
    } else if (event) this.#taskOf(operation).event(event, call.exchange, message);
    else if (result.text) operation.origin ??= originOf(result, message.row);
    if (isOnChannel(call.exchange) && !isStreaming(call.method)) this.ended(call.exchange, message);
  }

  #readError(call: Call, error: Json, moment: Moment): void {
    const { operation, method, exchange } = call;
    if (!operation) return;
    if (operation.taskId === undefined)
      operation.giveUp(
        'failed',
        withCause(errorText(error), exchange),
        moment.at,
        originOf(error, moment.row, true),
      );
    else {
      const task = this.#taskOf(operation);
      if (!exchange.action) task.requestFailed(`${method} failed: ${errorText(error)}`, exchange, moment);
      if (hasReason(error, 'TASK_NOT_FOUND')) task.notFound(exchange, moment);
    }
    if (isOnChannel(exchange)) this.#endStream(call, moment);
  }

  #readStreamEnd(id: Json, message: Message): RowFacts {
    const ended = this.#context.calls.find('client', id, message.exchange);
    if (ended) this.#endStream(ended, message);
    const operation = ended?.operation;
    return {
      operation,
      isBookkeeping: message.from === 'server' && !!operation && !isActive(operation.state),
    };
  }

  #endStream({ operation, exchange }: Call, moment: Moment): void {
    if (operation?.stream === exchange) operation.stream = undefined;
    this.ended(exchange, moment);
  }

  #readPush(event: AgentEvent, message: Message): RowFacts {
    const operation = this.#ownerOf(event.taskId);
    if (operation) {
      operation.pushes++;
      this.#taskOf(operation).event(event, message.exchange, message);
    }
    return { kind: 'event', method: event.name, state: event.state, operation };
  }

  #ownerOf(taskId: string | undefined): Operation | undefined {
    return taskId ? this.#context.operationOfTask(taskId) : undefined;
  }

  /** An operation whose first request names a known task goes on with that task's transcript. */
  #taskOf(operation: Operation, namedTask?: string): TaskReader {
    let reader = this.#tasks.get(operation);
    if (reader) return reader;
    const known = namedTask ? this.#context.transcriptOf(namedTask) : undefined;
    reader = new TaskReader(operation, known ?? new Transcript());
    this.#tasks.set(operation, reader);
    return reader;
  }
}
