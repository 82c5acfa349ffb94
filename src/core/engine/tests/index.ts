import type { EngineContext } from '../context';
import type { RunOptions, TestRun } from './run';
import type { SavedTest } from './saved';
import type { RecordedServer, Test, TestResult } from './types';

export interface TestApi {
  /** The capture's operations as tests, by server. */
  recordedServers(): Promise<RecordedServer[]>;
  /** An operation as a saved call with an `expect`. Throws if a saved call could not do what it did. */
  asTest(operation: string): Promise<SavedTest>;
  /** The tools among these tests that a connection's server says are destructive. */
  destructiveTools(connection: string, tests: Test[]): Promise<string[]>;
  runTest(connection: string, test: Test, allowsDestructive: boolean): Promise<TestResult>;
  /** For a run of many tests, in the engine's own process. */
  startTests(options: RunOptions): Promise<TestRun>;
}

export function testApi(context: EngineContext): TestApi {
  const startTests = async (options: RunOptions): Promise<TestRun> =>
    new (await import('./run')).TestRun(context, options);
  return {
    startTests,
    recordedServers: async () => (await import('./recorded')).recordedServers(context),
    asTest: async (operation) => (await import('./saved')).asTest(context, operation),
    destructiveTools: async (connection, tests) =>
      (await import('./obstacles')).destructiveTools(context, connection, tests),
    runTest: async (connection, test, allowsDestructive) =>
      (await (await startTests({ allowsDestructive })).run(connection, [test]))[0]!,
  };
}
