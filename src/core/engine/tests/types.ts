/** What a test is, and what comes of it. All of it is plain data, so one engine can read what another runs. */
import type { Pins, ProtocolId } from '../../capture/records';
import type { ChangeList } from '../../diff/changes';
import type { State } from '../../model/operations/states';
import type { ReplayMove, ReplayRequest } from '../../net/client/replay';

export interface Move extends Omit<ReplayMove, 'question'> {
  /** When it happened, in milliseconds since 1970. */
  at: number;
  /** How many messages the server had sent about the operation by then. */
  heard: number;
  wasWaiting: boolean;
  /** What it answers, as `questionText` writes it. */
  question?: string | undefined;
}

/** How an operation went in a capture. */
export interface Recorded {
  startedAt: number;
  endedAt: number;
  moves: Move[];
  /** Each time that it began to wait for the client. */
  askedAt: number[];
  state: State;
  /** The JSON text of its result or its error. */
  result: string | undefined;
  taskId: string | undefined;
  contextId: string | undefined;
}

/** A test has what was `recorded`, or a saved call's `expect`, or the reason why it is `skipped`. */
export interface Test {
  name: string;
  request: ReplayRequest;
  recorded?: Recorded;
  expect?: string | undefined;
  skipped?: string;
  /** What a skipped call got in the capture. Later calls must not send the ids in it. */
  skippedResult?: string | undefined;
}

/** The tests of one connection, up to its next restart. */
export interface RecordedSession {
  pins: Pins;
  tests: Test[];
}

export interface RecordedServer {
  name: string;
  /** Its address then, which only tells it from the others. */
  place: string;
  protocol: ProtocolId;
  sessions: RecordedSession[];
  destructiveTools: string[];
  /** The rules that it broke, or that could not be checked. */
  knownRules: string[];
  /** The methods of all that was sent to it. */
  methods: string[];
}

export type IgnoredAs = 'id' | 'time' | 'secret' | 'incidental' | 'cut short' | 'by request';

/** A value that differs and does not count. */
export interface Ignored {
  as: IgnoredAs;
  path: string;
  before?: string | undefined;
  after?: string | undefined;
}

export interface TestResult {
  name: string;
  verdict: 'passed' | 'failed' | 'skipped';
  /** Why it was skipped, or what the changes do not say of a failure. */
  reason?: string | undefined;
  changes: ChangeList;
  ignoredCount: number;
  /** The first of them. */
  ignored: Ignored[];
  milliseconds: number;
  /** The operation that it ran as, if it was sent. */
  operation?: string | undefined;
  /** It reached an outcome, which an update could accept. */
  isSettled: boolean;
  /** For a saved call that failed: the `expect` that it would pass. */
  newExpect?: string | undefined;
}

export const STOPPED = 'The run was stopped.';

/** The result of a test in which nothing was compared. */
export const resultOf = (name: string, verdict: TestResult['verdict'], reason?: string): TestResult => ({
  name,
  verdict,
  reason,
  changes: { count: 0, groups: [] },
  ignoredCount: 0,
  ignored: [],
  milliseconds: 0,
  isSettled: false,
});

/** Sending a test's request, awaiting its question, making one of its moves, or judging its outcome. */
export interface Step {
  test: Test;
  what: 'start' | 'asked' | Move | 'end';
}

/** In the recorded order, so calls that overlapped do so again. Saved calls go one after another. */
export function stepsOf(tests: Test[]): Step[] {
  let latest = 0;
  const timed = tests.flatMap((test) => {
    const { startedAt = latest, endedAt = latest, moves = [], askedAt = [] } = test.recorded ?? {};
    latest = startedAt;
    return [
      { test, what: 'start' as const, at: startedAt },
      ...askedAt.map((at) => ({ test, what: 'asked' as const, at })),
      ...moves.map((move) => ({ test, what: move, at: move.at })),
      { test, what: 'end' as const, at: endedAt },
    ];
  });
  return timed.sort((a, b) => a.at - b.at);
}
