/** Plays one take for a live client, and changes to another where the client's input does. */
import { isActive, isFinal, isWaiting } from '../model/operations/states';
import { sliceBreaks, type Pause } from '../net/ports/time-slices';
import { Answers } from './answers';
import type { CallIndex, Key } from './call-index';
import { idSwapper, type RunIds } from './live-ids';
import { explainEnd, explainMiss, reported } from './miss';
import { INTERRUPTION_MS, type MockOptions } from './options';
import {
  errorReply,
  finish,
  type LiveCall,
  type LiveTask,
  type MockProtocol,
  type Outlet,
  type Reply,
} from './protocol';
import { type Branch, type RecordedCall, type Step, type Take } from './script';

/** One recorded call, on its way to one live call. */
interface Play {
  recorded: RecordedCall;
  /** The index of its next step. */
  next: number;
  /** The time at which its last step was due, or the client last acted. */
  since: number;
  /** Absent when it is played only to move the task on. */
  live?: { call: LiveCall; outlet: Outlet };
}

export class Run {
  readonly #protocol: MockProtocol;
  readonly #options: MockOptions;
  readonly #task: LiveTask;
  readonly #ids: RunIds;
  readonly #plays = new Set<Play>();
  readonly #answers = new Answers();
  readonly #pause: Pause;
  #branch: Branch;
  #take: Take;
  #swapIds: (text: string) => string;
  /** How many inputs the client has given. */
  #turn = 0;
  /** The recorded row of the latest step that was played. */
  #row = -1;
  /** When a poll first found the task at work, with no more of it recorded. */
  #stalledAt: number | undefined;
  #isStopped = false;
  #isPlaying = false;
  /** The client has acted since the last look for a step. */
  #isResumed = false;
  /** Ends the wait for the next step, or for an interruption. */
  #wake: (() => void) | undefined;

  constructor(protocol: MockProtocol, options: MockOptions, branch: Branch, take: Take, ids: RunIds) {
    this.#protocol = protocol;
    this.#options = options;
    this.#task = protocol.createTask();
    this.#pause = sliceBreaks(options.clock);
    [this.#branch, this.#take, this.#ids] = [branch, take, ids];
    this.#swapIds = idSwapper(take, ids);
  }

  /** A run of a task that the recording has finished, for a client that knows the task's recorded id. */
  static ended(protocol: MockProtocol, options: MockOptions, take: Take): Run {
    const run = new Run(protocol, options, { takes: [take] }, take, { task: '', context: '', messages: [] });
    const calls = [take.opening, ...take.inputs.flatMap(({ call }) => call ?? []), ...take.reads];
    const steps = calls.flatMap(({ steps, asked }) => steps.map((step) => ({ step, asked })));
    for (const { step, asked } of steps.sort((a, b) => a.step.row - b.step.row)) run.#task.see(step, asked);
    [run.#turn, run.#row] = [take.inputs.length, Infinity];
    return run;
  }

  open(call: LiveCall): void {
    this.#start(this.#take.opening, call);
  }

  /** A reply, a steer or a cancel. */
  async input(call: LiveCall): Promise<void> {
    const { asked } = call;
    const { state } = this.#task;
    const isOver = state !== undefined && isFinal(state);
    const next = this.#branch.next?.find(asked);
    const isUnanswered =
      asked.role === 'cancel' && !next?.takes.every(({ inputs }) => inputs[this.#turn]!.call!.isAnswered);
    // A task that has ended stays so, though the same input reached it in time in some other take.
    if (next && !isUnanswered && !this.#isStopped && (!isOver || next.takes.includes(this.#take))) {
      this.#ids.messages[this.#turn + 1] = asked.ids.message;
      this.#advance(next, asked.role === 'cancel');
      return this.#start(this.#take.inputs[this.#turn - 1]!.call!, call);
    }
    if (asked.role === 'cancel') return this.#task.cancel(call, isOver ? [] : this.stop());
    if (isOver)
      return finish(call, errorReply(this.#protocol.codes.taskEnded, `The task has ended: it is ${state}.`));
    finish(call, await this.#miss(asked, 'reply', this.#branch.next));
  }

  /** Polls get their recorded answers in order, but never one that is older than what the client has been told. */
  async read(call: LiveCall): Promise<void> {
    const reads = this.#isStopped ? [] : (this.#take.readIndex?.find(call.asked) ?? []);
    const isBehind = [...this.#plays].some((play) => this.#nextStep(play));
    const fresh = isBehind ? undefined : reads.find((read) => this.#isFresh(read));
    if (fresh) return this.#start(fresh, call);
    if (!isBehind && this.#hasStalled()) return finish(call, this.#endOfRecording());
    // The recorded client may have learned the rest in another way, which this one's next poll is then to see.
    if (this.#task.read(call)) return !isBehind && this.#catchUp() ? undefined : this.#resume();
    const nearest = reads.findLast(({ turn }) => turn <= this.#turn) ?? reads[0];
    if (nearest) return this.#start(nearest, call);
    finish(call, await this.#miss(call.asked, 'request about this task', this.#take.readIndex));
  }

  /** Plays no more, and returns the calls that are still open. */
  stop(): LiveCall[] {
    const open = this.#openCalls();
    this.#isStopped = true;
    this.#plays.clear();
    this.#wake?.();
    return open;
  }

  #openCalls(): LiveCall[] {
    const calls = [...this.#plays].flatMap(({ live }) => live?.call ?? []);
    return [...calls, ...this.#task.followers].filter(({ isOpen }) => isOpen);
  }

  /** Moves a task that is at work on, by the next read of any kind. Returns whether there was one. */
  #catchUp(): boolean {
    const { state } = this.#task;
    const read = state && isActive(state) && this.#take.reads.find((one) => this.#isFresh(one));
    if (read) this.#start(read);
    return Boolean(read);
  }

  /** Whether a client has polled for too long where the recording has only a cancel or a steer. */
  #hasStalled(): boolean {
    const { state } = this.#task;
    if (!state || !isActive(state) || this.#take.reads.some((read) => this.#isFresh(read))) return false;
    const now = this.#options.clock.now();
    return now - (this.#stalledAt ??= now) >= INTERRUPTION_MS;
  }

  /** A read goes by its answer's turn: the recorded client may have given an input while the read was on its way. */
  #isFresh({ steps: [answer] }: RecordedCall): boolean {
    return answer!.turn === this.#turn && answer!.row > this.#row;
  }

  #start(recorded: RecordedCall, call?: LiveCall): void {
    const live = call && { call, outlet: this.#task.outletFor(call, recorded.asked) };
    this.#plays.add({
      recorded,
      next: this.#firstStepOf(recorded, 'request'),
      since: this.#options.clock.now(),
      live,
    });
    this.#resume();
  }

  /** Skips the steps of earlier turns. With `upTo`, only as far as the last that is of that type. */
  #firstStepOf({ steps }: RecordedCall, upTo?: Step['type']): number {
    return steps.findLastIndex(({ turn, type }) => turn < this.#turn && type === (upTo ?? type)) + 1;
  }

  /** Moves past an input. Open calls go on with their counterparts in the take that has it. */
  #advance(next: Branch, skipsRest: boolean): void {
    const [old, take] = [this.#take, next.takes.includes(this.#take) ? this.#take : next.takes[0]!];
    [this.#branch, this.#take, this.#swapIds] = [next, take, idSwapper(take, this.#ids)];
    this.#turn++;
    this.#stalledAt = undefined;
    if (take !== old) this.#row = -1;
    for (const play of this.#plays) {
      play.since = this.#options.clock.now();
      if (take === old && !skipsRest) continue;
      const { asked, turn } = play.recorded;
      const counterpart =
        play.recorded === old.opening
          ? take.opening
          : asked.role === 'read'
            ? take.readIndex?.find(asked)?.findLast((read) => read.turn < this.#turn)
            : take.inputs[turn - 1]?.call;
      play.recorded = counterpart ?? { ...play.recorded, steps: [] };
      play.next = this.#firstStepOf(play.recorded);
    }
  }

  async #miss(key: Key, subject: string, recorded: CallIndex<unknown> | undefined): Promise<Reply> {
    return reported(await explainMiss(key, recorded, subject, this.#pause), this.#options.onMiss);
  }

  #endOfRecording(): Reply {
    return reported(explainEnd(this.#take.inputs[this.#turn]?.key), this.#options.onMiss);
  }

  #fail(error: Reply): false {
    for (const call of this.stop()) finish(call, error);
    return false;
  }

  #nextStep({ recorded, next }: Play): Step | undefined {
    const step = recorded.steps[next];
    return step && step.turn <= this.#turn ? step : undefined;
  }

  #resume(): void {
    this.#isResumed = true;
    this.#wake?.();
    if (!this.#isPlaying) void this.#playOn();
  }

  /** Plays the steps of all open calls in their recorded order, until each has ended or waits for the client. */
  async #playOn(): Promise<void> {
    const { clock, pace } = this.#options;
    this.#isPlaying = true;
    while (!this.#isStopped) {
      this.#isResumed = false;
      for (const play of this.#plays) this.#endIfPlayed(play);
      const [play] = [...this.#plays]
        .filter((one) => this.#nextStep(one))
        .sort((a, b) => this.#nextStep(a)!.row - this.#nextStep(b)!.row);
      if (!play) {
        if ((await this.#idle()) || this.#isResumed) continue;
        break;
      }
      const step = this.#nextStep(play)!;
      const due = play.since + step.delay;
      if (pace === 'recorded' && due > clock.now() && !(await this.#wait(due - clock.now()))) continue;
      if (this.#nextStep(play) !== step || !this.#plays.has(play)) continue;
      play.since = due;
      this.#playStep(play, step);
      await this.#pause();
    }
    this.#isPlaying = false;
  }

  #playStep(play: Play, step: Step): void {
    play.next++;
    this.#row = Math.max(this.#row, step.row);
    const swapped = { ...step, body: this.#swapIds(step.body) };
    this.#task.see(swapped, play.recorded.asked);
    if (!play.live) return;
    const { call, outlet } = play.live;
    const reply = this.#protocol.addressed(swapped, call);
    if (reply?.type === 'request')
      call.client.ask(
        reply,
        call,
        this.#answers.expect(step.question!, () => this.#resume()),
      );
    else if (reply && step.isAside) call.client.aside(reply);
    else if (reply) outlet.send(reply);
  }

  #endIfPlayed(play: Play): void {
    const { recorded, next, live } = play;
    const staysOpen = this.#protocol.staysOpen(recorded.asked);
    if (next < recorded.steps.length || !(recorded.isAnswered || staysOpen || !live?.call.isOpen)) return;
    this.#plays.delete(play);
    if (!staysOpen) live?.outlet.end();
  }

  /** With nothing left to play, it finds more for those who wait, or waits for the client. Resolves to whether to go on. */
  async #idle(): Promise<boolean> {
    const answered = this.#answers.follow(this.#branch);
    if (answered) return (this.#advance(answered, false), true);
    const unknown = this.#answers.missAt(this.#branch);
    if (unknown) return this.#fail(await this.#miss(unknown, 'answer', this.#branch.next));
    for (const { live } of this.#plays) live?.outlet.pause?.();
    const { state, followers } = this.#task;
    if (followers.length > 0 && this.#catchUp()) return true;
    if (this.#turn >= this.#take.inputs.length) this.#task.release();
    const isAsking = this.#answers.areAwaited || (state !== undefined && isWaiting(state));
    const open = this.#openCalls();
    if (isAsking || open.length === 0) return false;
    const mayInterrupt = open.some(({ asked }) => this.#protocol.canInterrupt(asked));
    return (mayInterrupt && !(await this.#wait(INTERRUPTION_MS))) || this.#fail(this.#endOfRecording());
  }

  /** Resolves to false if something happened first. */
  #wait(milliseconds: number): Promise<boolean> {
    return new Promise((resolve) => {
      const cancel = this.#options.clock.after(milliseconds, () => resolve(true));
      this.#wake = () => (cancel(), resolve(false));
    });
  }
}
