/** Runs a capture's calls on the server that the user names. The capture gives no address, command or header. */
import { basename } from 'node:path';
import type { Pins } from '../../core/capture/records';
import { checkPins } from '../../core/engine/connections/pins';
import { calledAmong, neededSecrets } from '../../core/engine/tests/obstacles';
import { resultOf, STOPPED, type RecordedServer, type RecordedSession } from '../../core/engine/tests/types';
import { placeOf } from '../../core/model/connection';
import { counted, oneLine, quoted } from '../../core/model/phrases';
import { UsageError } from '../../core/net/usage-error';
import type { Target } from '../../core/relay/messages';
import { connectOnce, nodeEngine } from '../client/connect';
import { tellFindings } from '../client/findings';
import { EXIT, stopRequested, timedOut } from '../exit';
import { loadCapture } from '../inputs/load-capture';
import { labelOf, namedTargets } from '../inputs/targets';
import { dialerFor } from '../inputs/tls-options';
import type { Command } from '../network/child';
import { Dialer } from '../network/dial/dialer';
import { tell } from '../terminal';
import { giveRoots, type TestOptions } from './options';
import { refuseDestructive, Reporter, tellPlan } from './reporter';
import { claimCapture, updateCapture } from './update-capture';

const VARIABLE_PREFIX = 'WIRELENS_';

async function serversIn(path: string): Promise<RecordedServer[]> {
  const engine = nodeEngine(new Map(), new Dialer());
  if (await loadCapture(engine, path))
    throw new UsageError(
      `Nothing was sent, since calls may be missing from ${path}. If its tap still runs, end that. Otherwise, to test what it holds, open it in the page and export it.`,
    );
  const servers = await engine.recordedServers();
  if (servers.length > 0) return servers;
  throw new UsageError(`${path} holds no call or message, so there is nothing to test.`);
}

/** One server's calls must never go to another, so a doubt is the user's to settle. */
function pick(
  path: string,
  servers: RecordedServer[],
  target: Target,
  wanted: string | undefined,
): RecordedServer {
  const isMeant = ({ name, place }: RecordedServer, index: number): boolean =>
    wanted === undefined
      ? servers.length === 1 || (!place.startsWith('stdio:') && place === placeOf(target.address))
      : wanted === name || wanted === String(index + 1);
  const [match, ...others] = servers.filter(isMeant);
  if (match && others.length === 0) return match;
  const choices = servers.map(
    ({ name, place }, index) => `${index + 1}. ${quoted(name)} at ${oneLine(place)}`,
  );
  throw new UsageError(
    [`Pick one of the servers in ${path} with --server, by its name or its number:`, ...choices].join('\n'),
  );
}

/** A capture can name only variables that start with WIRELENS_MASKED_, which the user sets for this purpose. */
function secretsFor({ sessions }: RecordedServer): Record<string, string> {
  const needed = neededSecrets(sessions.map(({ tests }) => tests));
  const valueOf = (name: string | undefined): string | undefined =>
    name && process.env[VARIABLE_PREFIX + name];
  const missing = needed
    .filter(({ name }) => !valueOf(name))
    .map(({ name, test, key }) =>
      name
        ? `Set ${VARIABLE_PREFIX}${name} to the value of ${quoted(key)} in: ${test}`
        : `Record it again without the secret, which is inside a file or a code in: ${test}`,
    );
  if (missing.length > 0)
    throw new UsageError(
      ['Nothing was sent, since the capture has a masked secret in place of a value.', ...missing].join('\n'),
    );
  return Object.fromEntries(needed.map(({ name }) => [name!, valueOf(name)!]));
}

/** The capture's version and binding, unless the user has pinned others. */
function pinsFor(
  { pins: { protocol, version, transport, capabilities } }: RecordedSession,
  { pins, address }: Target,
): Pins {
  if (address.startsWith('stdio:') && protocol !== 'mcp')
    throw new UsageError('The capture is of an A2A agent, which has an address and no command.');
  const recorded: Pins = { protocol, version, transport, capabilities };
  const given = Object.fromEntries(Object.entries(pins).filter(([, value]) => value !== undefined));
  try {
    checkPins({ ...recorded, ...given });
    return { ...recorded, ...given };
  } catch {
    // Wirelens does not speak that version, so it is detected.
    return { protocol, capabilities, ...given };
  }
}

export async function testCapture(
  path: string,
  words: string[],
  command: Command | undefined,
  options: TestOptions,
): Promise<number> {
  const servers = await serversIn(path);
  const named = await namedTargets(words, command, options);
  const target = named.targets[0]!;
  const server = pick(path, servers, target, options.server);
  const tests = server.sessions.flatMap((session) => session.tests);
  const sessions = server.sessions.map((session) => ({ ...session, pins: pinsFor(session, target) }));
  if (tests.every(({ skipped }) => skipped))
    throw new UsageError(
      [`No call in ${path} can be run again.`, ...new Set(tests.map(({ skipped }) => skipped))].join('\n'),
    );
  refuseDestructive(calledAmong(server.destructiveTools, tests), options);
  const secrets = secretsFor(server);
  if (options.update && servers.length > 1)
    throw new UsageError(
      `--update would leave only one of the servers in ${path}. Record each to a file of its own.`,
    );
  const destination = options.update ? await claimCapture(path) : undefined;

  const engine = nodeEngine(named.commands, dialerFor(options, named.targets));
  engine.withhold(Object.values(secrets).map((value) => [value, 'secret']));
  const reporter = new Reporter(options);
  const run = await engine.startTests({
    allowsDestructive: options.allowDestructive,
    ignore: options.ignore,
    isUpdate: options.update,
    secrets,
    onResult: (result) => reporter.add(basename(path), result),
  });
  let isStopped = false;
  const interrupted = stopRequested().then(() => {
    isStopped = true;
    run.stop(timedOut());
  });
  // Each recorded session gets one of its own, and so a fresh process.
  for (const [index, { pins, tests: own }] of sessions.entries()) {
    const work = async (connection: string): Promise<number> => {
      if (index === 0) {
        refuseDestructive(
          (await Promise.race([engine.destructiveTools(connection, tests), interrupted])) ?? [],
          options,
        );
        tellPlan(tests, labelOf(target));
        if (servers.length > 1)
          tell(`The calls to ${counted(servers.length - 1, 'other server')} in ${path} do not run.`);
      }
      await giveRoots(engine, connection, options);
      await run.run(connection, own);
      return EXIT.fine;
    };
    if (isStopped)
      for (const { name } of own) reporter.add(basename(path), resultOf(name, 'skipped', STOPPED));
    else await connectOnce(engine, { ...named, targets: [{ ...target, pins }] }, work, interrupted);
  }
  for (const result of await run.newFindings(server)) reporter.add(basename(path), result);

  const status = reporter.finish();
  if (isStopped) return EXIT.failed;
  if (destination) return updateCapture(engine, destination, reporter.results, secrets);
  if (status === EXIT.failed)
    tell('If a change is right, --update accepts it. If a value is new each time, --ignore its path.');
  return options.strict ? tellFindings(engine, status, { strict: true }) : status;
}
