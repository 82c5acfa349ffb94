import { errorText } from '../framing/json-rpc';
import type { Json } from '../json/json';
import { textParts } from '../model/content';
import { isStream, whyUnanswered, type Call, type Exchange, type Message } from '../model/exchange';
import type { Moment, Operation } from '../model/operation';
import type { Reader, ReaderContext, RowFacts } from '../model/protocol';
import { isFinal, isWaiting, stateFromWire } from '../model/states';
import { fillCatalog, isCard } from './card';
import { partsOf } from './content';
import { followsTask, isStreaming, readEvent, taskIdOf, type AgentEvent } from './events';

/** Reads one A2A connection: the card into the catalog, and task events into operations. */
export class A2aReader implements Reader {
  readonly #context: ReaderContext;
  /** The stream that each operation is being told on. */
  readonly #streams = new WeakMap<Operation, Exchange>();

  constructor(context: ReaderContext) {
    this.#context = context;
  }

  document(json: Json, row: number): void {
    if (!isCard(json)) return;
    fillCatalog(this.#context.catalog, json, row);
    this.#context.catalogChanged();
  }

  message(message: Message): RowFacts {
    const { envelope, call, exchange, from } = message;
    const operation = call?.operation;
    if (from === 'client') {
      if (operation && isStreaming(call.method)) this.#streams.set(operation, exchange);
      return {};
    }
    if (envelope.type === 'error' && operation) this.#readError(operation, call, envelope.error, message);
    if (envelope.type !== 'result') return {};

    const event = readEvent(envelope.result);
    if (operation && event && followsTask(operation.method)) this.#readEvent(operation, event, message);
    else if (operation && !followsTask(operation.method)) {
      operation.closingParts = [{ type: 'data', json: envelope.result.text }];
      operation.enter('completed', message.at);
    }
    const word = event?.body.get('status').get('state').string;
    const state = word === undefined ? undefined : stateFromWire(word);
    return isStream(exchange) && event ? { kind: 'event', method: event.name, state } : { state };
  }

  /** Once there is a task, a request's end says nothing about it: the agent works on. */
  ended(exchange: Exchange, { at }: Moment): void {
    const { operation, call } = exchange;
    if (!operation || operation.taskId !== undefined || !call) return;
    if (call.answered)
      return operation.giveUp('unknown', 'The agent answered with neither a task nor a message.', at);
    const { state, reason } = whyUnanswered(exchange);
    operation.giveUp(state, reason, at);
  }

  #readError(operation: Operation, call: Call, error: Json, { at }: Moment): void {
    if (operation.taskId === undefined) operation.giveUp('failed', errorText(error), at);
    else if (!call.exchange.action) operation.activity = `${call.method} failed: ${errorText(error)}`;
  }

  #readEvent(operation: Operation, event: AgentEvent, message: Message): void {
    const { name, body } = event;
    if (isFinal(operation.state) && name !== 'artifactUpdate') return;
    operation.contextId ??= body.get('contextId').string;
    if (name === 'message') {
      operation.closingParts = partsOf(body);
      if (operation.taskId === undefined) operation.enter('completed', message.at);
      return;
    }
    operation.taskId ??= taskIdOf(event);
    if (name === 'artifactUpdate')
      return writeArtifact(operation, body.get('artifact'), body.get('append').value === true);

    // The reply to a steer or a cancel races with the open stream, which may be ahead of it or behind.
    const stream = this.#streams.get(operation);
    const isAside = stream !== undefined && stream !== message.exchange && !stream.close;
    if (isAside && stateFromWire(body.get('status').get('state').string) !== 'canceled') return;
    if (!isAside)
      for (const artifact of body.get('artifacts').items) writeArtifact(operation, artifact, false);
    readStatus(operation, body, message);
  }
}

function writeArtifact(operation: Operation, artifact: Json, append: boolean): void {
  operation.writeArtifact(artifact.get('artifactId').string ?? '', partsOf(artifact), append);
}

function readStatus(operation: Operation, body: Json, moment: Moment): void {
  const word = body.get('status').get('state').string;
  const state = stateFromWire(word);
  const statusParts = partsOf(body.get('status').get('message'));
  const lastSaid = body.get('history').items.findLast((entry) => entry.get('role').string === 'ROLE_AGENT');
  if (statusParts.length > 0) operation.closingParts = statusParts;
  else if (lastSaid) operation.closingParts = partsOf(lastSaid);
  // A question that has been answered, or a loss that is over, is no longer the last word.
  else if (operation.state !== state && (isWaiting(operation.state) || operation.state === 'unknown')) {
    operation.closingParts = [];
  }
  operation.report(state, word, moment);
  if (!isWaiting(operation.state)) return;
  const parts =
    statusParts.length > 0 ? statusParts : textParts('The agent waits for you, and does not say why.');
  operation.questions = [{ id: 'reply', type: 'reply', parts }];
}
