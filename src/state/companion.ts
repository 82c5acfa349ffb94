import { create } from 'zustand';
import type { Diagnosis } from '../core/capture/records';
import { httpUrl, isLoopback } from '../core/net/address';
import { UsageError } from '../core/net/usage-error';
import type { Target } from '../core/relay/messages';
import { engine } from './engine';

interface CompanionState {
  phase: 'absent' | 'paired' | 'stopped';
  host?: string;
}

export const useCompanion = create<CompanionState>(() => ({ phase: 'absent' }));

/** For a hosted page, whose own address cannot hold it. It lasts as long as the tab. */
const STORAGE_KEY = 'wirelens.companion';

let pairing: Promise<unknown> = Promise.resolve();

/** Whoever picks a route waits for this, or would find no relay in the page's first moments. */
export const pairingSettled = (): Promise<unknown> => pairing;

const tokenIn = ({ hash }: URL): string | undefined => /[#&]token=([\w-]+)/.exec(hash)?.[1];

/** The address that the companion printed: the page's own, or else the one that was pasted. */
export function knownCompanion(): string | undefined {
  const own = new URL(location.href);
  return isLoopback(own) && tokenIn(own) ? own.href : (storage()?.getItem(STORAGE_KEY) ?? undefined);
}

/** Resolves to what was named on the companion's command line. */
export function pair(printed: string): Promise<Target[]> {
  const attempt = pairWith(httpUrl(/https?:\S+/.exec(printed)?.[0] ?? ''));
  pairing = attempt.catch(() => {});
  return attempt;
}

async function pairWith(url: URL | undefined): Promise<Target[]> {
  const token = url && isLoopback(url) && tokenIn(url);
  if (!token) throw new UsageError('Paste the whole address that the companion printed, with its #token=….');
  const isHosted = url.origin !== location.origin;
  const hello = await engine.pair(url.host, token);
  if (!hello) {
    storage()?.removeItem(STORAGE_KEY);
    const also = isHosted
      ? `, or it was not started with --page-origin ${location.origin}, or the browser denies this site the local network`
      : '';
    throw new UsageError(
      `The companion at ${url.host} is not running, or the token is from an earlier launch${also}.`,
    );
  }
  if (isHosted) storage()?.setItem(STORAGE_KEY, url.href);
  const paired: CompanionState = { phase: 'paired', host: url.host };
  useCompanion.setState(paired, true);
  void engine
    .unpaired()
    .then(() => useCompanion.getState() === paired && useCompanion.setState({ phase: 'stopped' }));
  return hello.targets;
}

export const pairingFailure = (cause: string): Diagnosis => ({
  title: 'The page could not pair with the companion',
  step: 'Opening the relay’s socket',
  cause,
  action: 'Run wirelens again, and open the address that it prints. Servers that allow CORS work without it.',
});

/** Reading the property throws where the user has blocked site data. */
function storage(): Storage | undefined {
  try {
    return sessionStorage;
  } catch {
    return undefined;
  }
}
