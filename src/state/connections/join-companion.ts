import type { SkippedServer } from '../../core/formats/paste/read';
import { hostOf } from '../../core/net/address';
import type { Hello, Target } from '../../core/relay/messages';
import { captureSettled, changeCapture, importing, startNewCapture } from '../captures';
import { companion, engine, workspace } from '../engine/client';
import { tabStorage } from '../tab-storage';
import { useView, type Failed } from '../view';
import { knownCompanion, pair, pairingFailure, useCompanion } from './companion';
import { connectAfresh, ConnectError, holdCommandsFor } from './connect';

/** Pairs, and opens or connects to what the companion was told. Each failure to do that shows by itself. */
export function joinCompanion(printed: string): Promise<void> {
  const joined = pair(printed).then((hello) => takeUp(hello, printed));
  holdCommandsFor(joined);
  return joined;
}

async function takeUp(
  { targets: named, skipped = [], tap, files = [] }: Hello,
  launch: string,
): Promise<void> {
  await captureSettled();
  useView.setState({ failure: undefined });
  // What was named gets a capture of its own, unless this one has it already.
  const known = await Promise.all(named.map(({ address }) => engine.connectionsAt(address)));
  const isNew = named.length > 0 && known.flat().length === 0;
  if (isNew) await startNewCapture();
  if (tap) await watchTap(tap);
  if (files.length > 0 && tabStorage.get('opened files') !== launch) {
    tabStorage.set('opened files', launch);
    await Promise.allSettled(files.map((file) => importing(file.name, () => companion.openFile(file))));
  }
  showSkipped(skipped, 'Correct the config, and run wirelens again.');
  for (const target of named) if (!(await needsSessionId(target))) void connectNamed(target);
}

/** Connecting would start a new session, and lose the task. The banner asks for the old one's id. */
async function needsSessionId({ address }: Target): Promise<boolean> {
  const recorded = (await engine.connectionsAt(address)).findLast(({ phase }) => phase === 'recorded');
  return recorded !== undefined && (await workspace.wants(recorded.id)).sessionId;
}

/** A tap sends all that it has seen, so it gets a capture of its own, in place of an earlier copy that adds nothing. */
export async function watchTap(tap: NonNullable<Hello['tap']>): Promise<void> {
  const { id, name } = await workspace.status();
  const isMereCopy =
    tabStorage.get('tap') === `${tap.since} ${id}` &&
    !name &&
    (await engine.connections()).length === 1 &&
    (await engine.rows({ filter: 'kind:action', limit: 0 })).total === 0;
  await changeCapture(() => (isMereCopy ? workspace.remove(id) : workspace.startNew()));
  const tapCapture = (await workspace.status()).id;
  tabStorage.set('tap', `${tap.since} ${tapCapture}`);
  useCompanion.setState({ tapCapture });
  await companion.watchTap(tap);
}

export const nameOf = ({ name, address }: Target): string =>
  name ?? (URL.canParse(address) ? hostOf(new URL(address)) : address);

/** There is one banner, and a config has many servers, so each that fails is remembered for a chip of its own. */
export async function connectNamed(target: Target): Promise<void> {
  const name = nameOf(target);
  setFailed(name, undefined);
  await connectAfresh(target).catch((error: unknown) => {
    if (!(error instanceof ConnectError)) throw error;
    if (useView.getState().failure !== error.diagnosis) return;
    const failed = {
      failure: { ...error.diagnosis, title: `${name}: ${error.diagnosis.title}` },
      failedTarget: target,
    };
    useView.setState(failed);
    setFailed(name, failed);
  });
}

/** Gives each server of a config that cannot be used a chip, which opens the reason. */
export function showSkipped(
  skipped: SkippedServer[],
  action = 'Correct the config, and connect again.',
): void {
  for (const { name, problem } of skipped)
    setFailed(name, {
      failure: { title: `${name} was skipped`, step: 'Reading the config', cause: problem, action },
    });
}

export function setFailed(name: string, failed: Failed | undefined): void {
  useView.setState(({ failedServers }) => ({
    failedServers: [
      ...failedServers.filter(([other]) => other !== name),
      ...(failed ? [[name, failed] as const] : []),
    ],
  }));
}

/** A companion that starts again on the same port changes only the fragment, which reloads nothing. */
export function followCompanion(): void {
  let joined: string | undefined;
  const join = (): void => {
    const printed = knownCompanion();
    const token = printed?.match(/token=[\w-]+/)?.[0];
    if (!printed || token === joined) return;
    joined = token;
    joinCompanion(printed).catch((error: Error) =>
      useView.setState({ failure: pairingFailure(error.message) }),
    );
  };
  addEventListener('hashchange', join);
  join();
}
