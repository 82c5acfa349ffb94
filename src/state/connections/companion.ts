import { create } from 'zustand';
import type { Diagnosis } from '../../core/capture/records';
import type { ConnectionView } from '../../core/engine/connections/view';
import { httpUrl, isLoopback, webKitBlocks } from '../../core/net/address';
import { UsageError } from '../../core/net/usage-error';
import type { Hello, TapListing, Target } from '../../core/relay/messages';
import { companion } from '../engine/client';
import { tabStorage } from '../tab-storage';

interface CompanionState {
  phase: 'absent' | 'paired' | 'stopped';
  host?: string;
  taps: TapListing[];
  /** The id of the capture that shows the companion's taps. */
  tapCapture?: string | undefined;
  /** The address of the page that has taken the taps over. */
  movedTo?: string | undefined;
  /** The page can pair with the next companion at this host by itself. */
  willResume?: boolean | undefined;
  hello?: Hello;
  /** The project's servers that were picked in this page, newest first. */
  picked?: Target[];
}

export const useCompanion = create<CompanionState>(() => ({ phase: 'absent', taps: [] }));

export function rememberPicked(target: Target): void {
  useCompanion.setState(({ picked = [] }) => ({
    picked: [
      target,
      ...picked.filter(({ name, address }) => name !== target.name || address !== target.address),
    ],
  }));
}

/** The paths whose changes restart a connection, if there are any. */
export function watchedPathsOf(
  connection: ConnectionView,
  { phase, hello, picked = [] }: CompanionState,
): string[] | undefined {
  if (phase !== 'paired' || connection.phase === 'recorded') return undefined;
  const [own, named] = [picked, hello!.targets].map((targets) =>
    targets.find(({ address }) => address === connection.address),
  );
  return own?.watching ?? named?.watching ?? (named && hello!.watching);
}

let isSiteCached = false;

const tokenIn = ({ hash }: URL): string | undefined => /[#&]token=([\w-]+)/.exec(hash)?.[1];

/** The address that the companion printed: the page's own, or else the one that was pasted. */
export function knownCompanion(): string | undefined {
  const own = new URL(location.href);
  return isLoopback(own) && tokenIn(own) ? own.href : tabStorage.get('companion');
}

/** Pairs the page with the companion, and resolves to the servers, files and taps that it has. */
export async function pair(printed: string): Promise<Hello> {
  const url = httpUrl(/https?:\S+/.exec(printed)?.[0] ?? '');
  const token = url && isLoopback(url) && tokenIn(url);
  if (!token) throw new UsageError('Paste the whole address that the companion printed, with its #token=….');
  const isHosted = url.origin !== location.origin;
  const hello = await companion.pair(url.host, token);
  if (!hello) {
    tabStorage.set('companion', undefined);
    if (webKitBlocks(url, location.origin, navigator.userAgent))
      throw new UsageError(
        'Safari does not let a page that came over https reach your machine. Open the companion’s address in this tab instead.',
      );
    const also = isHosted
      ? `, or it was not started with --page-origin ${location.origin}, or the browser blocks this site’s access to the local network`
      : '';
    throw new UsageError(
      `The companion at ${url.host} is not running, or the token is from an earlier launch${also}.`,
    );
  }
  if (isHosted) tabStorage.set('companion', url.href);
  // If caching fails, the page still works for as long as the companion runs.
  else if (!isSiteCached) cacheSite().catch(() => {});
  const { taps, movedTo } = hello;
  useCompanion.setState(
    ({ tapCapture, willResume }) => ({
      phase: 'paired',
      host: url.host,
      hello,
      taps,
      movedTo,
      tapCapture,
      willResume,
    }),
    true,
  );
  void companion
    .unpaired()
    .then(() => useCompanion.getState().hello === hello && useCompanion.setState({ phase: 'stopped' }));
  return hello;
}

export const pairingFailure = (cause: string): Diagnosis => ({
  title: 'The page could not pair with the companion',
  step: 'Opening the relay’s socket',
  cause,
  action: 'Run wirelens again, and open the address that it prints. Servers that allow CORS work without it.',
});

/**
 * Loads every lazy chunk into the browser's cache, since the companion that serves them may stop at any time. It
 * fetches one at a time, to leave the browser's connections free for what is needed now.
 */
async function cacheSite(): Promise<void> {
  const paths = (await (await fetch('/assets/')).json()) as string[];
  // `no-cache` makes each request reach the companion, which thus learns when it is safe to exit.
  for (const path of paths) await (await fetch(path, { cache: 'no-cache', priority: 'low' })).arrayBuffer();
  isSiteCached = true;
}
