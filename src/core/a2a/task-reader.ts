import type { Json } from '../json/json';
import { isOpen, type Exchange, type Message } from '../model/exchange';
import type { Report } from '../model/findings';
import type { Operation } from '../model/operation';
import { isFinal, isWaiting, stateFromWire, type State } from '../model/states';
import { partsOf } from './content';
import { stateWordOf, taskIdOf, type AgentEvent } from './events';
import { questionIn } from './question';
import { SECOND_FINAL_STATE } from './rules';

const MAX_TURNS = 500;

/** Follows one task through its streams, polls and pushes, which may arrive in any order. */
export class TaskReader {
  readonly #operation: Operation;
  readonly #report: Report;
  #lastStatus: { row: number; source: Exchange; wasFinalUpdate: boolean } | undefined;

  constructor(operation: Operation, report: Report) {
    this.#operation = operation;
    this.#report = report;
  }

  /** `source` is the exchange that asked for the event. */
  event(event: AgentEvent, source: Exchange, message: Message): void {
    const operation = this.#operation;
    const { name, body } = event;
    const state = stateFromWire(stateWordOf(event));
    if (name === 'artifactUpdate') {
      operation.taskId ??= taskIdOf(event);
      if (!this.#isAside(source) && !source.request.channel)
        this.#writeArtifact(body.get('artifact'), body.get('append').value === true);
      return;
    }
    for (const turn of [
      ...body.get('history').items,
      name === 'message' ? body : body.get('status').get('message'),
    ])
      this.addTurn(turn);
    if (isFinal(operation.state)) return this.#checkSecondEnd(event, state, source, message.row);
    operation.contextId ??= body.get('contextId').string;
    if (name === 'message') {
      operation.closingParts = partsOf(body);
      if (operation.taskId === undefined) operation.enter('completed', message.at);
      return;
    }
    operation.taskId ??= taskIdOf(event);

    // The reply to a steer or a cancel races with the stream, which may be ahead of it or behind.
    const isAside = this.#isAside(source);
    const isOld =
      source !== operation.stream &&
      source !== this.#lastStatus?.source &&
      (this.#lastStatus?.row ?? -1) > source.firstRow;
    if (isAside ? state !== 'canceled' : isOld && !isFinal(state)) return;
    // A push that ends the task would stop the polls, which alone bring its artifacts whole.
    if (source.request.channel === 'webhook' && name !== 'task') return;
    if (!isAside) for (const artifact of body.get('artifacts').items) this.#writeArtifact(artifact, false);
    const opensAnswer = name === 'task' && source.action !== undefined && source.replyRow === message.row;
    this.#readStatus(body, state, message, opensAnswer);
    this.#lastStatus = {
      row: message.row,
      source,
      wasFinalUpdate: name === 'statusUpdate' && isFinal(state),
    };
  }

  addTurn(message: Json): void {
    const { history } = this.#operation;
    const parts = partsOf(message);
    if (parts.length === 0 || history.size >= MAX_TURNS) return;
    const from = /user$/i.test(message.get('role').string ?? '') ? 'client' : 'server';
    history.set(message.get('messageId').string ?? message.text, { from, parts });
  }

  /** The stream that an answer opened has ended. If the task still waits, the answer did not do. */
  answerEnded({ action }: Exchange): void {
    for (const question of this.#operation.questions)
      if (question.answer === action) question.answer = undefined;
  }

  #isAside(source: Exchange): boolean {
    const { stream } = this.#operation;
    return stream !== undefined && stream !== source && isOpen(stream);
  }

  #writeArtifact(artifact: Json, appends: boolean): void {
    this.#operation.writeArtifact(artifact.get('artifactId').string ?? '', partsOf(artifact), appends);
  }

  #readStatus(body: Json, state: State, message: Message, opensAnswer: boolean): void {
    const operation = this.#operation;
    const status = body.get('status');
    const statusParts = partsOf(status.get('message'));
    const lastSaid = body
      .get('history')
      .items.findLast((entry) => /agent$/i.test(entry.get('role').string ?? ''));
    if (statusParts.length > 0) operation.closingParts = statusParts;
    else if (lastSaid) operation.closingParts = partsOf(lastSaid);
    // A question that has been answered, or a loss that is over, is no longer the last word.
    else if (operation.state !== state && (isWaiting(operation.state) || operation.state === 'unknown'))
      operation.closingParts = [];
    operation.report(state, status.get('state').string, message);
    if (!isWaiting(operation.state)) return;
    // The snapshot that opens the reply to an answer still shows the question that was answered.
    if (opensAnswer) operation.ask([questionIn(status)]);
    else operation.questions = [questionIn(status)];
  }

  #checkSecondEnd({ name }: AgentEvent, state: State, source: Exchange, row: number): void {
    const first = this.#operation.state;
    const isRepeat =
      name === 'statusUpdate' && this.#lastStatus?.wasFinalUpdate && this.#lastStatus.source === source;
    if (this.#operation.taskId === undefined || !isFinal(state) || (state === first && !isRepeat)) return;
    this.#report(SECOND_FINAL_STATE, `The task ended twice: first ${first}, then ${state}.`, row);
  }
}
