import { proxy } from 'comlink';
import type { SkippedServer } from '../../core/formats/paste/target';
import { hostOf } from '../../core/net/address';
import type { FileChange, Hello, Target } from '../../core/relay/messages';
import { captureSettled } from '../capture-turns';
import { runImport, startNewCapture } from '../captures';
import { companion, engine, workspace } from '../engine/client';
import { tabStorage } from '../tab-storage';
import { useView, type Failed } from '../view';
import { knownCompanion, pair, pairingFailure, useCompanion } from './companion';
import {
  ConnectError,
  connectOrRestart,
  delayReadyUntil,
  ignoreConnectError,
  restart,
  whenReady,
} from './connect';
import type { Occasion } from './taps';

/**
 * Pairs with the companion, then opens the servers, files and taps that it has. Each that fails shows its
 * own banner.
 */
export function joinCompanion(printed: string): Promise<void> {
  const joined = pair(printed).then((hello) =>
    openNamed(hello, printed).finally(() => void stayWithTaps(hello)),
  );
  delayReadyUntil(joined);
  return joined;
}

async function openNamed(
  { targets: named, skipped = [], taps, files = [], project }: Hello,
  launch: string,
): Promise<void> {
  await captureSettled();
  useView.setState({ failure: undefined });
  // The named servers get a new capture, unless the open one already has them.
  const known = await Promise.all(named.map(({ address }) => engine.connectionsAt(address)));
  const isNew = named.length > 0 && known.flat().length === 0;
  if (isNew) await startNewCapture();
  const hasOtherWork = files.length > 0 || (named.length > 0 && !isNew);
  const placed = taps.length > 0 && (await placeTaps(hasOtherWork ? 'paired for other work' : 'paired'));
  // The taps' earlier rows come first, since a capture's time cannot go back.
  if (placed && named.length > 0) await placed.caughtUp;
  if (files.length > 0 && tabStorage.get('opened files') !== launch) {
    tabStorage.set('opened files', launch);
    await Promise.allSettled(files.map((file) => runImport(file.name, () => companion.openFile(file))));
  }
  showSkipped(skipped, 'Correct the config, and run wirelens again.');
  // After a reload, the servers come back behind the connection that was in use.
  const isReload = useView.getState().connection !== undefined;
  async function resume(target: Target): Promise<void> {
    if (!(await needsSessionId(target))) void connectNamed(target, isReload);
  }
  for (const target of named) await resume(target);
  if (!project || !isReload) return;
  const { resumePicked } = await import('../project/actions');
  await resumePicked(async (target) =>
    named.some(({ address }) => address === target.address) ? undefined : resume(target),
  );
}

/**
 * Connecting would start a new session and lose its tasks, so the reconnect banner asks for the old session's id
 * instead.
 */
async function needsSessionId({ address }: Target): Promise<boolean> {
  const recorded = (await engine.connectionsAt(address)).findLast(({ phase }) => phase === 'recorded');
  return recorded !== undefined && (await workspace.wants(recorded.id)).sessionId;
}

/** Shows each tap that joins. Once the companion has stopped, it pairs with the next, if that has taps for this page. */
async function stayWithTaps(hello: Hello): Promise<void> {
  const isCurrent = (): boolean => useCompanion.getState().hello === hello;
  for (
    let news = await companion.tapNews();
    news && isCurrent();
    news = await companion.tapNews(news.version)
  ) {
    const { taps, movedTo, ticket } = news;
    useCompanion.setState(({ willResume }) => ({ taps, movedTo, willResume: willResume || !!ticket }));
    if (taps.length > 0 || useCompanion.getState().tapCapture) await placeTaps('joined');
  }
  while (isCurrent()) {
    const host = useCompanion.getState().host!;
    const token = await companion.nextToken(host);
    if (token === undefined) return;
    const printed = `http://${host}/#token=${token}`;
    const next = await pair(printed).catch(() => undefined);
    if (!next) continue;
    // A reload needs the new token. The address bar does not get it, so that pasting it there still opens the
    // companion's own servers and files.
    tabStorage.set('companion', printed);
    if (host === location.host) history.replaceState(null, '', location.pathname + location.search);
    void stayWithTaps(next);
  }
}

/** A capture that could not be changed leaves a banner, which says why when it is tried again. */
const placeTaps = (occasion: Occasion): Promise<{ caughtUp: Promise<void> } | void> =>
  import('./taps').then((taps) => taps.placeTaps(occasion)).catch(() => {});

export const nameOf = ({ name, address }: Target): string =>
  name ?? (URL.canParse(address) ? hostOf(new URL(address)) : address);

/**
 * Connects to a server from the companion's command line. There is only one banner, so each failure is also kept for
 * a chip of its own.
 */
export async function connectNamed(target: Target, isUnasked = false): Promise<void> {
  const name = nameOf(target);
  setFailed(name, undefined);
  await connectOrRestart(target, isUnasked).catch((error: unknown) => {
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

/**
 * Restarts a named server after a watched file has changed, unless the user has closed it. Nothing here waits for a
 * timer or a frame, which a background tab would delay.
 */
async function restartAfter(address: string, change: FileChange): Promise<void> {
  const { reason, isExpected } = change;
  await whenReady();
  const own = (await engine.connectionsAt(address)).filter(({ isObserved }) => !isObserved);
  const id = own.findLast(({ phase }) => !['failed', 'closed', 'recorded'].includes(phase))?.id;
  if (id === undefined) {
    const target = useView
      .getState()
      .failedServers.find(([, failed]) => failed.failedTarget?.address === address)?.[1].failedTarget;
    return target && !isExpected ? connectNamed(target) : undefined;
  }
  await (isExpected ? engine.expectRestart(id, reason) : restart(id, change).catch(ignoreConnectError));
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

/**
 * Joins the companion at start-up, and again when the URL's fragment changes, as it does when a companion restarts
 * on the same port.
 */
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
  void companion.onFileChange(proxy(restartAfter));
  join();
}
