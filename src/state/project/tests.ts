/** Runs the saved calls that have an `expect`, and keeps what came of them. */
import { create } from 'zustand';
import type { Test, TestResult } from '../../core/engine/tests/types';
import type { CallPreview } from '../../core/formats/project/api';
import { engine } from '../engine/client';
import { useView } from '../view';
import { connectTo } from './actions';
import { projectApi, type ProjectState, refreshProject } from './project';

interface TestsState {
  /** By `keyOf`. */
  results: Record<string, TestResult | 'waiting'>;
  isRunning: boolean;
  isStopping: boolean;
  /** A run that called nothing, since these tools say that they are destructive. */
  refused?: { tools: string[]; calls: CallPreview[]; environment: string | undefined } | undefined;
}

export const useTests = create<TestsState>(() => ({ results: {}, isRunning: false, isStopping: false }));

/** A result says nothing of a call that has been edited since, or of another environment. */
export const keyOf = ({ environment }: ProjectState, { name, revision }: CallPreview): string =>
  JSON.stringify([name, revision, environment]);

function setResults(keys: string[], result: TestResult | 'waiting'): void {
  const changed = Object.fromEntries(keys.map((key) => [key, result]));
  useTests.setState(({ results }) => ({ results: { ...results, ...changed } }));
}

async function runAll(
  project: ProjectState,
  calls: CallPreview[],
  allowsDestructive: boolean,
): Promise<void> {
  const api = await projectApi();
  const connections = new Map<string, string>();
  const tests: [connection: string, test: Test][] = [];
  for (const shown of calls) {
    const { server, expect, ...request } = await api.call(shown, project.environment);
    if (!connections.has(server)) connections.set(server, (await connectTo(project, server)).id);
    tests.push([connections.get(server)!, { name: shown.name, request, expect }]);
  }
  const asked = Array.from(new Set(connections.values()), (id) =>
    engine.destructiveTools(
      id,
      tests.flatMap(([connection, test]) => (connection === id ? test : [])),
    ),
  );
  const tools = (await Promise.all(asked)).flat();
  if (tools.length > 0 && !allowsDestructive)
    return useTests.setState({ refused: { tools, calls, environment: project.environment } });

  useView.setState({ isFollowing: true });
  for (const [index, [connection, test]] of tests.entries()) {
    if (useTests.getState().isStopping) return;
    setResults([keyOf(project, calls[index]!)], await engine.runTest(connection, test, allowsDestructive));
  }
}

export async function runTests(
  project: ProjectState,
  calls: CallPreview[],
  allowsDestructive = false,
): Promise<void> {
  if (useTests.getState().isRunning) return;
  useTests.setState({ isRunning: true, isStopping: false, refused: undefined });
  setResults(
    calls.map((call) => keyOf(project, call)),
    'waiting',
  );
  try {
    await runAll(project, calls, allowsDestructive);
  } finally {
    const done = Object.entries(useTests.getState().results).filter(([, result]) => result !== 'waiting');
    useTests.setState({ isRunning: false, results: Object.fromEntries(done) });
    void refreshProject();
  }
}
