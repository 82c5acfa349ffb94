/** Runs the calls of wirelens.json that have an `expect`. */
import type { Engine } from '../../core/engine/engine';
import type { Test, TestResult } from '../../core/engine/tests/types';
import { PROJECT_FILE } from '../../core/formats/project/name';
import { choicesFor } from '../../core/formats/project/read';
import { ProjectService } from '../../core/formats/project/service';
import { counted } from '../../core/model/phrases';
import { UsageError } from '../../core/net/usage-error';
import { connectOnce, nodeEngine } from '../client/connect';
import { tellFindings } from '../client/findings';
import { EXIT, stopRequested, timedOut } from '../exit';
import { findProject } from '../inputs/find-project';
import type { ProjectFile } from '../inputs/project-file';
import { savedCall } from '../inputs/saved-call';
import { labelOf, type Named } from '../inputs/targets';
import { dialerFor } from '../inputs/tls-options';
import { updateTextFile } from '../save/update-text';
import { tell } from '../terminal';
import { giveRoots, type TestOptions } from './options';
import { refuseDestructive, Reporter, tellPlan } from './reporter';

interface Suite {
  named: Named;
  engine: Engine;
  tests: Test[];
}

/** A word names a call, or a server for all of its calls. */
function chosenIn({ project: { calls }, shownPath }: ProjectFile, words: string[]): string[] {
  const tests = [...calls].filter(([, { expect }]) => expect !== undefined);
  if (tests.length === 0)
    throw new UsageError(
      `No call in ${shownPath} has an "expect". To write one, press Save as test in the page’s Result.`,
    );
  const isNamed = (word: string, [name, { server }]: (typeof tests)[number]): boolean =>
    word === name || word === server;
  const unknown = words.find((word) => !tests.some((test) => isNamed(word, test)));
  if (unknown !== undefined)
    throw new UsageError(
      `${shownPath} has no test “${unknown}”, and none for such a server.${choicesFor(
        unknown,
        tests.map(([name]) => name),
      )}`,
    );
  return tests
    .filter((test) => words.length === 0 || words.some((word) => isNamed(word, test)))
    .map(([name]) => name);
}

async function suitesOf(file: ProjectFile, names: string[], options: TestOptions): Promise<Suite[]> {
  const suites = new Map<string, Suite>();
  for (const name of names) {
    const { server, method, params, expect } = file.call(name);
    if (!suites.has(server)) {
      const { named } = (await savedCall(name, options))!;
      suites.set(server, {
        named,
        engine: nodeEngine(named.commands, dialerFor(options, named.targets)),
        tests: [],
      });
    }
    suites.get(server)!.tests.push({ name, request: { method, params }, expect });
  }
  return [...suites.values()];
}

async function update(file: ProjectFile, failures: TestResult[]): Promise<number> {
  const service = new ProjectService({
    read: () => file.text,
    update: (edit) => updateTextFile(file.path, edit),
    prepare: () => Promise.resolve(),
  });
  const shown = new Map((await service.view(undefined)).calls.map((call) => [call.name, call]));
  const accepted = failures.filter(({ isSettled, newExpect }) => isSettled && newExpect);
  for (const { name, newExpect } of accepted) await service.setExpect(shown.get(name)!, newExpect!);
  if (failures.length === 0) tell(`${file.shownPath} is up to date.`);
  if (accepted.length > 0) tell(`Updated ${counted(accepted.length, 'test')} in ${file.shownPath}.`);
  if (accepted.length === failures.length) return EXIT.fine;
  tell(`${counted(failures.length - accepted.length, 'test')} got no outcome to accept.`);
  return EXIT.failed;
}

export async function testSavedCalls(words: string[], options: TestOptions): Promise<number> {
  const file = await findProject(options);
  if (!file)
    throw new UsageError(
      `${options.config === undefined ? `There is no ${PROJECT_FILE} in this folder or above` : `Saved calls are in a file whose name ends with ${PROJECT_FILE}, and --config names another`}. To test a capture, use: wirelens test CAPTURE SERVER`,
    );
  if ((options.ignore ?? options.server) !== undefined)
    throw new UsageError(
      '--ignore and --server are for a capture. In an "expect", leave the member out, or write "<any>".',
    );
  const suites = await suitesOf(file, chosenIn(file, words), options);
  const reporter = new Reporter(options);
  const interrupted = stopRequested();
  let isStopped = false;
  void interrupted.then(() => (isStopped = true));

  async function runAll(connections: string[]): Promise<number> {
    const asked = suites.map(({ engine, tests }, index) =>
      engine.destructiveTools(connections[index]!, tests),
    );
    refuseDestructive((await Promise.race([Promise.all(asked), interrupted]))?.flat() ?? [], options);
    for (const [index, { named, engine, tests }] of suites.entries()) {
      const server = labelOf(named.targets[0]!);
      const run = await engine.startTests({
        allowsDestructive: options.allowDestructive,
        onResult: (result) => reporter.add(server, result),
      });
      void interrupted.then(() => run.stop(timedOut()));
      if (!isStopped) tellPlan(tests, server);
      await giveRoots(engine, connections[index]!, options);
      await run.run(connections[index]!, tests);
    }
    return EXIT.fine;
  }

  // Every server is asked for its catalog before any is called.
  function connectRest(connections: string[]): Promise<number> {
    const next = suites[connections.length];
    if (!next) return runAll(connections);
    return connectOnce(next.engine, next.named, (id) => connectRest([...connections, id]), interrupted);
  }

  await connectRest([]);
  let status = reporter.finish();
  if (isStopped) return EXIT.failed;
  if (options.update) status = await update(file, reporter.failures);
  else if (status === EXIT.failed) tell('If a change is right, --update accepts it.');
  for (const { engine } of options.strict ? suites : [])
    status = await tellFindings(engine, status, { strict: true });
  return status;
}
