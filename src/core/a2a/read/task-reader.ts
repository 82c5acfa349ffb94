import type { Json } from '../../json/json';
import { isOpen, type Call, type Exchange, type Message } from '../../model/exchanges/exchange';
import { didNotArrive } from '../../model/operations/action';
import type { Moment, Operation } from '../../model/operations/operation';
import type { Question } from '../../model/operations/question';
import { isFinal, isWaiting, type State } from '../../model/operations/states';
import type { Source, Transcript } from '../../model/operations/transcript';
import type { Repeat } from '../../model/protocol';
import { lastAgentMessage, messageIdOf, partsOf, saidIn } from '../content';
import { keptContextId, type AgentEvent } from '../events';
import { member } from '../member';
import { verbOf } from '../methods';
import { questionIn } from '../questions';
import { ArtifactKeys, wrapsArtifactData } from './artifacts';
import { TaskOrigin } from './task-origin';
import { addRepeatedMessages, repeatedChunks } from './variations';

/** Follows one task through its streams, polls and pushes, which may arrive in any order. */
export class TaskReader {
  readonly #operation: Operation;
  readonly #transcript: Transcript;
  readonly #artifactKeys = new ArtifactKeys();
  readonly #origin = new TaskOrigin();
  #lastStatus: { row: number; source: Exchange } | undefined;
  /** A final snapshot brought the artifacts, so chunks that are still on their way would be duplicates. */
  #hasFinalArtifacts = false;
  /** A question that is an ADK function call, and has had no function response yet. */
  #pendingCall: Question | undefined;
  /** The row of the latest event that only added to what came before, as its repeats then do too. */
  steadyRow = -1;

  constructor(operation: Operation, transcript: Transcript) {
    this.#operation = operation;
    this.#transcript = operation.transcript = transcript;
  }

  request({ method, params, exchange }: Call, moment: Moment): void {
    const source = this.#source(moment);
    const message = params.get('message');
    if (verbOf(method) === 'cancel' && !exchange.action) this.#transcript.addCancel(source);
    if (!message.exists) return;
    this.#transcript.askedContext ??= member(message, 'contextId').string || undefined;
    this.#transcript.addSent({ ...saidIn(message), from: 'client' }, exchange.action, source);
  }

  /** A request about the task has failed, though the task itself may go on. */
  requestFailed(text: string, { action }: Exchange, moment: Moment): void {
    this.#operation.activity = text;
    if (!action) this.#transcript.addError(text, undefined, this.#source(moment));
  }

  /** The agent says that it has no such task. While the task's stream is open, that is another replica's word. */
  notFound(exchange: Exchange, { at }: Moment): void {
    if (this.#isBesideStream(exchange)) return;
    this.#operation.isForgotten = true;
    // After a poll it is for the follower to give up, since a store may lag.
    if (exchange.action) this.#operation.giveUp('unknown', 'The agent no longer has this task.', at);
  }

  /** `source` is the exchange that asked for the event. */
  event(event: AgentEvent, source: Exchange, message: Message): void {
    const operation = this.#operation;
    const { name, body } = event;
    operation.isForgotten = false;
    // Once it is known, chunks skip this, to keep a flood fast.
    if (name !== 'artifactUpdate' || !operation.contextId)
      operation.contextId = keptContextId(operation.contextId, event);
    if (name === 'message') return this.#readMessage(body, message);
    if (!isFinal(operation.state)) operation.taskId ??= event.taskId;
    if (name === 'artifactUpdate') {
      if (!this.#hasFinalArtifacts && !this.#isBesideStream(source) && source.request.channel !== 'webhook')
        this.#writeArtifacts(event, source, message);
      return;
    }
    const state = event.state ?? operation.state;
    this.#readHistory(body, message);
    const hasEnded = isFinal(operation.state);
    if (hasEnded) this.#readAfterEnd(event, source, message);
    if (hasEnded || !this.#isCurrent(event, state, source))
      return this.#addStatusMessage(body, false, message);

    // Chunks that were on their way when a cancel came are still to be shown.
    if (state !== 'canceled' || !this.#isBesideStream(source)) {
      const count = this.#writeArtifacts(event, source, message);
      this.#hasFinalArtifacts = isFinal(state) && count > 0;
    }
    // In 0.3 a stream may end with its last state again, only to say that it is final.
    const isBareRepeat =
      state === operation.state &&
      source === this.#lastStatus?.source &&
      body.get('final').value === true &&
      !body.get('status').get('message').exists;
    this.#operation.origin = this.#origin.status(event, message.row);
    this.#addStatusMessage(body, name === 'statusUpdate', message);
    this.#transcript.addState(state, this.#source(message));
    this.#readStatus(body, state, message);
    if (!isWaiting(state)) this.#pendingCall = undefined;
    else if (!isBareRepeat) this.#readQuestion(event, source, message.row);
    this.#lastStatus = { row: message.row, source };
    if (!this.#transcript.awaitsAnswer || !body.get('status').get('message').exists)
      this.steadyRow = message.row;
  }

  /** Takes what the repeats of a steady event add. The last of its run is read in full, and sets all else. */
  repeats(event: AgentEvent, moment: Moment, repeats: Repeat[]): void {
    if (event.name === 'statusUpdate')
      return addRepeatedMessages(
        this.#transcript,
        event.body.get('status').get('message'),
        repeats,
        this.#source(moment),
      );
    const { key, artifact } = this.#artifactKeys.writesOf(event)[0]!;
    const written = this.#operation.openArtifact(key, true);
    for (const [row, parts] of repeatedChunks(repeats))
      this.#origin.write(key, artifact, row, parts, written);
  }

  /** The stream that an answer opened has ended. If the task still waits, the question is open again. */
  answerEnded({ action }: Exchange): void {
    for (const question of this.#operation.questions)
      if (question.answer === action) question.answer = undefined;
  }

  /** Whether a status is current, and not overtaken by what other exchanges have said. */
  #isCurrent({ name }: AgentEvent, state: State, source: Exchange): boolean {
    const operation = this.#operation;
    // A pushed update that ended the task would stop the polls, and only those bring all of its artifacts.
    if (source.request.channel === 'webhook' && name !== 'task') return false;
    if (!this.#isBesideStream(source)) {
      const last = this.#lastStatus;
      const isOld =
        source !== operation.stream && source !== last?.source && (last?.row ?? -1) > source.firstRow;
      return !isOld || isFinal(state);
    }
    // The reply to an action races with the stream, so only a final state counts. In the reply to a steer, even
    // that may come from a second run which the steer started.
    if (!isFinal(state)) return false;
    return state === 'canceled' || isWaiting(operation.state) || source.action?.kind === 'cancel';
  }

  /** Whether the task's stream is open on another exchange, whose events then take precedence. */
  #isBesideStream(source: Exchange): boolean {
    const { stream } = this.#operation;
    return stream !== undefined && stream !== source && isOpen(stream);
  }

  #source({ at, row }: Moment): Source {
    return { operation: this.#operation.id, at, row };
  }

  /** A history often ends with the status message, whose place is after the artifacts. */
  #readHistory(task: Json, moment: Moment): void {
    const history = task.get('history').items;
    if (history.length === 0) return;
    const status = task.get('status').get('message');
    const isStatus = (message: Json): boolean =>
      messageIdOf(message) ? messageIdOf(message) === messageIdOf(status) : message.text === status.text;
    const earlier = isStatus(history.at(-1)!) ? history.slice(0, -1) : history;
    this.#transcript.addHistory(earlier.map(saidIn), this.#source(moment));
  }

  #addStatusMessage(body: Json, isLive: boolean, moment: Moment): void {
    this.#transcript.addMessage(saidIn(body.get('status').get('message')), isLive, this.#source(moment));
  }

  #readMessage(body: Json, message: Message): void {
    const operation = this.#operation;
    const said = saidIn(body);
    const isNew = this.#transcript.addMessage(said, true, this.#source(message));
    // A stream of messages is against the rules, but all of them are the answer.
    const appends = isFinal(operation.state);
    if (!appends || (operation.taskId === undefined && isNew)) {
      if (!appends) operation.closingParts = [];
      for (const part of said.parts) operation.closingParts.push(part);
      operation.origin = this.#origin.message(body, message.row, appends);
    }
    if (operation.taskId === undefined) operation.report('completed', undefined, message);
  }

  #writeArtifacts(event: AgentEvent, source: Exchange, moment: Moment): number {
    const { row } = moment;
    const isWrapped = wrapsArtifactData(source);
    const writes = this.#artifactKeys.writesOf(event);
    for (const { key, artifact, appends } of writes) {
      const written = this.#operation.openArtifact(key, appends);
      this.#operation.origin = this.#origin.write(key, artifact, row, partsOf(artifact, isWrapped), written);
      if (this.#transcript.grewInPlace(key, written, row)) {
        this.steadyRow = row;
        continue;
      }
      const mayRepeat = appends || event.name === 'task';
      this.#transcript.writeArtifact(
        key,
        artifact.get('name').string,
        written,
        mayRepeat,
        this.#source(moment),
      );
    }
    return writes.length;
  }

  #readStatus(body: Json, state: State, message: Message): void {
    const operation = this.#operation;
    const status = body.get('status');
    const said = [partsOf(status.get('message')), lastAgentMessage(body)].find((parts) => parts.length > 0);
    const hasMoved = operation.state !== state;
    if (said) operation.closingParts = said;
    // Stop showing a question that has been answered, or the reason why the task was lost.
    else if (hasMoved && (isWaiting(operation.state) || operation.state === 'unknown')) {
      operation.closingParts = [];
      this.#origin.forgetMessages();
    }
    if (hasMoved) operation.activity = '';
    operation.report(state, status.get('state').string, message);
  }

  #readQuestion({ name, body }: AgentEvent, source: Exchange, row: number): void {
    const operation = this.#operation;
    const answer = operation.questions[0]?.answer;
    if (answer && answer.kind !== 'steer' && !didNotArrive(answer)) this.#pendingCall = undefined;
    const question = questionIn(body.get('status'));
    const call = this.#pendingCall;
    if (question.data) this.#pendingCall = question.data.metadata ? question : undefined;
    else if (call) {
      // ADK replies to plain text with a complaint, and still waits for a response to its call.
      question.parts = operation.closingParts = question.parts.concat(call.parts);
      question.data = call.data;
    }
    // A Task from before an answer, or the one that opens the reply to it, still shows the old question.
    const mayBeStale =
      name === 'task' &&
      source.replyRow === row &&
      (source.action !== undefined || source.firstRow < (answer?.row ?? -1));
    if (mayBeStale) operation.ask([question]);
    else operation.questions = [question];
  }

  /** After the final state, a stream may send the whole task, or in 0.3 the state again, with content that is only there. */
  #readAfterEnd(event: AgentEvent, source: Exchange, moment: Moment): void {
    const { state, taskId } = this.#operation;
    if (taskId === undefined || event.state !== state || source !== this.#lastStatus?.source) return;
    this.#writeArtifacts(event, source, moment);
    this.#operation.origin = this.#origin.status(event, moment.row);
    const said = partsOf(event.body.get('status').get('message'));
    if (said.length > 0) this.#operation.closingParts = said;
  }
}
