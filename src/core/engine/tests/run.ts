/** Runs tests on open connections. The handles that one test's result holds serve all the later ones. */
import { secretsOf } from '../../capture/masking/learned-secrets';
import type { Path } from '../../json/path';
import type { Operation } from '../../model/operations/operation';
import { isActive, isFinal, isWaiting } from '../../model/operations/states';
import { duration, oneLine } from '../../model/phrases';
import { partsText } from '../../model/operations/content';
import { sliceBreaks, type Pause } from '../../net/ports/time-slices';
import { UsageError } from '../../net/usage-error';
import { connectionOf, type EngineContext } from '../context';
import { Attempt, type Watcher } from './attempt';
import { parseIgnored, type Comparison } from './compare';
import { Handles } from './handles';
import { judge, stateChange } from './judge';
import { newFindings } from './new-findings';
import { calledAmong, destructiveIn, purposeIn } from './obstacles';
import { isHeard, obstacleTo, questionText, resultText } from './recorded';
import { judgeSaved } from './saved';
import {
  resultOf,
  stepsOf,
  STOPPED,
  type Move,
  type RecordedServer,
  type Step,
  type Test,
  type TestResult,
} from './types';

export interface RunOptions {
  allowsDestructive?: boolean | undefined;
  /** Paths whose differences do not count. */
  ignore?: string[] | undefined;
  /** The values of masked secrets, by `secretName`. */
  secrets?: Record<string, string>;
  /** It answers even a question that has changed, since the run is to replace the capture. */
  isUpdate?: boolean | undefined;
  onResult?(result: TestResult): void;
}

const MOVES: Record<Move['kind'], string> = {
  approve: 'answer',
  decline: 'answer',
  message: 'message',
  steer: 'steer',
  cancel: 'cancel',
};

export class TestRun implements Watcher {
  readonly #context: EngineContext;
  readonly #options: RunOptions;
  readonly #ignore: Path[];
  readonly #handles: Handles;
  readonly #pause: Pause;
  /** The tests that have been sent and not yet judged, each with its result so far. */
  readonly #open = new Map<Test, [Attempt, TestResult]>();
  readonly #heard = new Map<Operation | undefined, number>();
  #connection = '';
  #results: TestResult[] = [];
  #rowsRead: number;
  #since: [then: number, now: number] | undefined;
  #stopped: string | undefined;

  constructor(context: EngineContext, options: RunOptions) {
    this.#context = context;
    this.#options = options;
    this.#ignore = (options.ignore ?? []).map(parseIgnored);
    this.#handles = new Handles(options.secrets);
    this.#pause = sliceBreaks(context.recorder.clock);
    this.#rowsRead = context.model.rows.length;
  }

  /** Cancels what is running. Those tests fail, and no other is sent. */
  stop(reason?: string): void {
    this.#stopped = reason ? `${reason}.` : STOPPED;
    this.#context.changes.announce();
  }

  async run(connection: string, tests: Test[]): Promise<TestResult[]> {
    [this.#connection, this.#results] = [connection, []];
    // Only the catalog says which tools are destructive.
    await this.until(() => !this.#context.active.get(connection)?.catalogLoading, Infinity);
    for (const step of stepsOf(tests)) {
      try {
        await this.#take(step);
      } catch (error) {
        if (!(error instanceof UsageError)) throw error;
        await this.#conclude(step.test, { verdict: 'failed', reason: error.message });
      }
    }
    return this.#results;
  }

  async newFindings(server: RecordedServer): Promise<TestResult[]> {
    const secrets = await secretsOf(this.#context.capture, this.#pause);
    return newFindings(this.#context.model, server, (text) => secrets.text(text));
  }

  async until(condition: () => boolean, milliseconds: number): Promise<boolean> {
    const { changes, recorder } = this.#context;
    let isLate = false;
    const stopTimer = recorder.clock.after(Math.max(milliseconds, 0), () => {
      isLate = true;
      changes.announce();
    });
    const isOver = (): boolean => condition() || isLate || this.#stopped !== undefined;
    for (let version = -1; !isOver();) version = await changes.after(version);
    stopTimer();
    return condition();
  }

  heard(operation: Operation): number {
    const { rows } = this.#context.model;
    while (this.#rowsRead < rows.length) {
      const facts = rows.classOf(this.#rowsRead++);
      if (isHeard(facts)) this.#heard.set(facts.operation, (this.#heard.get(facts.operation) ?? 0) + 1);
    }
    return this.#heard.get(operation) ?? 0;
  }

  async #take({ test, what }: Step): Promise<void> {
    if (what === 'start') return this.#start(test);
    const [attempt] = this.#open.get(test) ?? [];
    if (!attempt) return;
    // On a shared stream, a question that came after the next call was sent could belong to either.
    if (what === 'asked') await this.until(() => attempt.isResting, attempt.patience);
    else await (what === 'end' ? this.#end(attempt) : this.#move(attempt, what));
  }

  async #start(test: Test): Promise<void> {
    const [context, connection] = [this.#context, this.#connection];
    for (const [other] of this.#open.values()) {
      const { taskId, contextId } = other.test.recorded ?? {};
      if ([taskId, contextId].some((id) => id && test.request.params?.includes(id)))
        await this.until(() => other.operation.taskId !== undefined || other.isResting, other.patience);
      other.learnIds();
    }
    const skipped = test.skipped ?? (this.#stopped && STOPPED);
    if (skipped) return this.#conclude(test, { verdict: 'skipped', reason: skipped });
    // An earlier call may have changed the catalog.
    const [tool] = calledAmong(destructiveIn(connectionOf(context, connection).catalog), [test]);
    if (tool !== undefined && !this.#options.allowsDestructive)
      throw new UsageError(`It was not sent, since ${oneLine(tool)} says that it is destructive.`);
    const attempt = new Attempt(
      context,
      test,
      purposeIn(context, connection, test.request),
      this.#handles,
      this,
    );
    this.#since ??= [test.recorded?.startedAt ?? 0, attempt.startedAt];
    await attempt.start(connection);
    this.#open.set(test, [attempt, resultOf(test.name, 'passed')]);
  }

  async #move(attempt: Attempt, move: Move): Promise<void> {
    const { operation, test } = attempt;
    const canMove = await attempt.reach(move);
    attempt.learnIds();
    if (this.#stopped) return this.#giveUp(attempt);
    if (!canMove) return this.#missed(attempt, move);
    if (move.question !== undefined) {
      const texts: [string, string] = [move.question, questionText(operation.openQuestion!)];
      const hasChanged = await this.#compare(attempt, texts, move.at, false);
      if (hasChanged && !this.#options.isUpdate)
        return this.#conclude(test, { reason: 'It asks another question now, so the answer was not sent.' });
    }
    await attempt.make(move);
  }

  /** The operation never came to the point of a move. */
  #missed(attempt: Attempt, move: Move): Promise<void> {
    const { kind, wasWaiting } = move;
    const { operation, test } = attempt;
    const { state } = operation;
    if (isActive(state)) return this.#giveUp(attempt);
    // A cancel that had no effect in the capture is not missed.
    if (kind === 'cancel' && test.recorded!.state === state) return Promise.resolve();
    if (!wasWaiting && state === 'completed' && !attempt.endedLongBefore(move))
      return this.#raced(test, MOVES[kind]);
    return this.#conclude(test, {
      changes: stateChange(wasWaiting ? 'input-required' : 'working', state),
      reason: `The ${MOVES[kind]} could not be sent. ${this.#said(operation)}`.trim(),
      isSettled: state !== 'unknown',
    });
  }

  #raced(test: Test, move: string): Promise<void> {
    const reason = `It completed before the ${move} could take effect, so there is nothing to compare.`;
    const hasFailed = this.#open.get(test)![1].changes.count > 0;
    return this.#conclude(test, hasFailed ? {} : { verdict: 'skipped', reason });
  }

  #giveUp({ test, patience }: Attempt): Promise<void> {
    const reason = this.#stopped ?? `It was still running after ${duration(patience)}.`;
    return this.#conclude(test, { verdict: 'failed', reason });
  }

  async #end(attempt: Attempt): Promise<void> {
    const { operation, test } = attempt;
    const { recorded, request, expect = '{}' } = test;
    const others = (): boolean => [...this.#open.values()].some(([other]) => !other.isResting);
    if (!(await attempt.rest(() => !!recorded && isFinal(recorded.state) && others())))
      return this.#giveUp(attempt);
    attempt.learnIds();
    const { state } = operation;
    const isSettled = state !== 'unknown' && (state !== 'failed' || !obstacleTo(operation));
    if (!recorded) {
      const judged = await judgeSaved(this.#context, operation, request, expect, this.#pause);
      const isOtherState = judged.changes.groups[0]?.changes[0]?.place === 'state';
      return this.#conclude(test, {
        ...judged,
        isSettled,
        reason: isOtherState ? this.#said(operation) : undefined,
      });
    }
    if (recorded.state === 'canceled' && attempt.outranCancel) return this.#raced(test, 'cancel');
    if (recorded.state !== state)
      return this.#conclude(test, {
        changes: stateChange(recorded.state, state),
        reason: this.#said(operation),
        isSettled,
      });
    const result = await resultText(this.#context, operation, this.#pause);
    await this.#compare(
      attempt,
      [recorded.result ?? '{}', result ?? '{}'],
      recorded.endedAt,
      state === 'canceled',
    );
    return this.#conclude(test, { isSettled });
  }

  /** Adds to a test's result, and resolves to whether anything has changed. */
  async #compare(
    attempt: Attempt,
    texts: [string, string],
    at: number,
    isCutShort: boolean,
  ): Promise<boolean> {
    const options = { ignore: this.#ignore, since: this.#since!, isCutShort, pause: this.#pause };
    const { changes, ignored, ignoredCount }: Comparison = await judge(attempt, texts, at, options);
    const [, result] = this.#open.get(attempt.test)!;
    result.changes.count += changes.count;
    result.changes.groups.push(...changes.groups);
    result.ignored.push(...ignored);
    result.ignoredCount += ignoredCount;
    return changes.count > 0;
  }

  /** What explains an unexpected state: the error, or the question. */
  #said({ state, openQuestion, closingParts, lastCancel }: Operation): string {
    if (lastCancel && state !== 'canceled')
      return `The cancel was ${lastCancel.outcome}. ${lastCancel.detail}`;
    if (isWaiting(state)) return `It asks: ${partsText(openQuestion?.parts ?? [])}`;
    return state === 'completed' ? '' : partsText(closingParts);
  }

  async #loseIdsOf(test: Test, attempt: Attempt | undefined): Promise<void> {
    const before = test.recorded?.result ?? test.skippedResult;
    if (!before) return;
    const after = attempt && (await resultText(this.#context, attempt.operation, this.#pause));
    const purpose = purposeIn(this.#context, this.#connection, test.request);
    this.#handles.loseIdsOf(test.name, [before, after ?? '{}'], purpose);
  }

  async #conclude(test: Test, facts: Partial<TestResult>): Promise<void> {
    const { capture, recorder } = this.#context;
    const [attempt, soFar = resultOf(test.name, 'passed')] = this.#open.get(test) ?? [];
    const result = { ...soFar, ...facts, operation: attempt?.operation.id };
    if (result.changes.count > 0) result.verdict = 'failed';
    if (result.changes.count > 0 && result.changes.groups.length === 0)
      result.reason = 'It differs in a secret.';
    const mask = async (text: string): Promise<string> => (await secretsOf(capture, this.#pause)).text(text);
    result.reason = result.reason ? oneLine(await mask(result.reason), 1000) : undefined;
    if (result.verdict !== 'passed') await this.#loseIdsOf(test, attempt);
    if (attempt) result.milliseconds = recorder.clock.now() - attempt.startedAt;
    // A task that waited in the capture may get its answer from a later call.
    const mayWait =
      test.recorded && result.isSettled && (result.verdict === 'passed' || this.#options.isUpdate);
    if (!mayWait) await attempt?.abandon();
    this.#open.delete(test);
    this.#results.push(result);
    this.#options.onResult?.(result);
  }
}
