import type { CloseRecord, RequestRecord } from '../../capture/records';
import type { Interference } from '../interventions/intervention';
import { didNotArrive, settle, type Action } from './action';
import { partsText, textParts, type Part } from './content';
import type { Origin } from './origin';
import { isUnanswered, type Question } from './question';
import { isFinal, isWaiting, type State } from './states';
import type { TaskIndex } from './task-index';
import type { Transcript } from './transcript';

export interface Step {
  state: State;
  at: number;
  /** The state as the server spelled it, such as TASK_STATE_WORKING. */
  word?: string;
}

export interface Progress {
  done: number;
  total: number | undefined;
}

/** Where in the capture something was learned. */
export interface Moment {
  at: number;
  row: number;
}

/** What an operation knows of an `Exchange`: where its rows are, and whether it is still open. */
export interface ExchangeRef {
  request: RequestRecord;
  close?: CloseRecord;
  carrier: ExchangeRef | undefined;
  firstRow: number;
  lastRow: number;
}

const SHORT_TRAIL = 4;

const isCancel = ({ kind }: Action): boolean => kind === 'cancel';

/** One thing that was asked for, however many requests it takes. */
export class Operation {
  /** Its place among the capture's operations, from 0. */
  ordinal = 0;
  /** Every state that it has been in, in order. */
  trail: Step[];
  readonly actions: Action[] = [];
  #artifacts: Map<string | number, Part[]> | undefined;
  readonly #tasks: TaskIndex<Operation> | undefined;
  #taskId: string | undefined;
  /** Only a message to an agent has one. Operations about the same task share it. */
  transcript: Transcript | undefined;
  questions: Question[] = [];
  /** A question that the server took back before it was answered. */
  expiredQuestion: Question | undefined;
  /** The latest exchange that was opened to stream its events. */
  stream: ExchangeRef | undefined;
  lastHeardAt: number | undefined;
  /** How many deliveries to the webhook were about it. */
  pushes = 0;
  isRaw = false;
  /** Its result came in bytes that are not all UTF-8. */
  isLossy = false;
  /** The agent's last word on the task was that it does not know it. */
  isForgotten = false;
  contextId: string | undefined;
  progress: Progress | undefined;
  /** The latest progress or status message. */
  activity = '';
  /** A note on why it still waits, which holds until the server is next heard. */
  doubt: { text: string; at: number } | undefined;
  /** The result, the last message or the error. */
  closingParts: Part[] = [];
  /** It is a new object each time that the result changes. */
  origin: Origin | undefined;
  firstRow: number | undefined;
  /** What a tap did to its messages. */
  interference?: Interference;
  /** False while its call waits to be sent, such as for a free connection. */
  wasSent = false;

  constructor(
    readonly id: string,
    readonly connection: string,
    readonly method: string,
    readonly title: string,
    startedAt: number,
    tasks?: TaskIndex<Operation>,
  ) {
    this.trail = [{ state: 'submitted', at: startedAt }];
    this.#tasks = tasks;
  }

  get taskId(): string | undefined {
    return this.#taskId;
  }

  set taskId(taskId: string | undefined) {
    this.#taskId = taskId;
    if (taskId !== undefined) this.#tasks?.add(this);
  }

  get state(): State {
    return this.trail.at(-1)!.state;
  }

  get openQuestion(): Question | undefined {
    return this.questions.find(isUnanswered);
  }

  get lastCancel(): Action | undefined {
    return this.actions.findLast(isCancel);
  }

  get artifactParts(): Part[] {
    return [...(this.#artifacts?.values() ?? [])].flat();
  }

  get outputText(): string {
    return partsText([...this.artifactParts, ...this.closingParts]);
  }

  /** Open questions come again with every poll and snapshot. One that is known keeps its answer. */
  ask(questions: Question[]): void {
    this.questions = questions.map((fresh) => this.questions.find(({ id }) => id === fresh.id) ?? fresh);
  }

  /** A final state stays: what a server says after it is on the timeline, but does not reopen the card. */
  enter(state: State, at: number, word?: string): void {
    if (isFinal(this.state)) return;
    if (state === this.state) this.trail.at(-1)!.word ??= word;
    // The first push would make room for sixteen more steps, and most trails end at three.
    else if (this.trail.length < SHORT_TRAIL) this.trail = this.trail.concat([{ state, at, word }]);
    else this.trail.push({ state, at, word });
    if (!isWaiting(state)) this.questions = [];
  }

  /** A state that the server reports for its task, which if it is final also decides the outcome of a cancel. */
  report(state: State, word: string | undefined, { at, row }: Moment): void {
    const cancel = this.lastCancel;
    if (cancel && isFinal(state) && !isFinal(this.state) && !this.#isRestartedAfter(cancel)) {
      if (state === 'canceled') settle(cancel, 'confirmed', 'The server reports the task as canceled.', row);
      else if (!didNotArrive(cancel)) settle(cancel, 'ignored', `The task went on, and ${state}.`, row);
    }
    this.enter(state, at, word);
  }

  /** A tap has ended the call on both sides. The error that its client is given is no failure. */
  cancelByTap({ at, row }: Moment): void {
    const cancel = this.lastCancel;
    if (cancel) settle(cancel, 'delivered', 'The tap ended the call, and gave the client an error.', row);
    this.enter('canceled', at);
  }

  /** For an operation that was taken to be canceled, but whose work has turned out to go on. */
  reopen(at: number): void {
    this.trail.push({ state: 'working', at });
  }

  /** Takes back the failure of a call that did not run, and is to be sent again. */
  requeue(): void {
    if (this.state === 'failed') this.trail.pop();
    this.closingParts = [];
    this.origin = undefined;
    this.wasSent = false;
  }

  /** Ends without a result. `unknown` means that the work may well have gone on. */
  giveUp(state: 'failed' | 'unknown', reason: string, at: number, origin = this.origin): void {
    if (isFinal(this.state)) return;
    this.origin = origin;
    this.closingParts = textParts(reason);
    this.transcript?.addError(reason, state, { operation: this.id, at, row: origin?.row ?? 0 });
    this.enter(state, at);
  }

  /** If a steer restarted the work, the way it ends says nothing about the earlier cancel. */
  #isRestartedAfter(cancel: Action): boolean {
    return this.actions
      .slice(this.actions.indexOf(cancel))
      .some(({ kind, decidedBy, outcome }) => kind === 'steer' && decidedBy && outcome === 'delivered');
  }

  /** The parts of an artifact, to add to. Without `append`, it starts afresh. */
  openArtifact(key: string | number, append: boolean): Part[] {
    this.#artifacts ??= new Map();
    let artifact = append && this.#artifacts.get(key);
    if (!artifact) this.#artifacts.set(key, (artifact = []));
    return artifact;
  }
}
