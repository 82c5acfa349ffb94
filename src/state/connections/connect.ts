import type { Diagnosis, Retry } from '../../core/capture/records';
import type { ConnectResult } from '../../core/engine/connections';
import type { ConnectionSecrets } from '../../core/engine/connections/resume';
import type { ConnectionView } from '../../core/engine/connections/view';
import { originOf, parseAddress } from '../../core/net/address';
import type { Target } from '../../core/relay/messages';
import { DEMO_ADDRESSES } from '../../demo/addresses';
import { captureSettled, useWorkspace } from '../captures';
import { inheritDrafts } from '../drafts/drafts';
import { withholdCredentials } from '../drafts/tab-drafts';
import { engine, workspace } from '../engine/client';
import { useView } from '../view';
import { closeSignIn, useSignInPanel } from './sign-in';

export class ConnectError extends Error {
  constructor(readonly diagnosis: Diagnosis) {
    const { title, step, status, body, cause, action, fix } = diagnosis;
    const lines = [
      title,
      `Step: ${step}`,
      status && `Status: ${status}`,
      body && `Body: ${body}`,
      cause,
      action,
      fix,
    ];
    super(lines.filter(Boolean).join('\n'));
  }
}

/** For `catch`. A `ConnectError` needs no further report, since it already has its own banner. */
export function ignoreConnectError(error: unknown): void {
  if (!(error instanceof ConnectError)) throw error;
}

/** The address, headers and options that each open connection was made with. */
const targets = new Map<string, Target>();
useWorkspace.subscribe((now, before) => now.id !== before.id && targets.clear());

let pairing: Promise<unknown> = Promise.resolve();

export function delayReadyUntil(work: Promise<unknown>): void {
  pairing = work.catch(() => {});
}

/**
 * Resolves once the page has paired and has restored its capture. A call made earlier would find no relay, or the
 * wrong capture.
 */
export const whenReady = (): Promise<unknown> => pairing.then(captureSettled);

async function connectAndShow(
  attempt: () => Promise<ConnectResult>,
  target?: Target,
): Promise<ConnectionView> {
  useView.setState({ failure: undefined, failedTarget: undefined });
  await whenReady();
  const result = await attempt();
  if ('connection' in result) {
    const { id, address, place, pins } = result.connection;
    inheritDrafts(place);
    targets.set(id, { headers: [], pins, ...target, address });
    useView.setState({ connection: id });
    // The sign-in panel was open for an attempt that failed, and this one has succeeded.
    if (useSignInPanel.getState().again && useSignInPanel.getState().id === result.connection.signIn?.id)
      closeSignIn();
    return result.connection;
  }
  const signIn = result.signIn
    ? { id: result.signIn, again: () => connectAndShow(attempt, target) }
    : undefined;
  const failure = { ...result.diagnosis, signIn };
  if (!result.wasStopped) useView.setState({ failure, failedTarget: target });
  throw new ConnectError(failure);
}

export async function connectionsAt(typed: string): Promise<ConnectionView[]> {
  try {
    return engine.connectionsAt(parseAddress(typed).href);
  } catch {
    // Connecting will report what is wrong with the address.
    return [];
  }
}

const recordedAt = async (typed: string): Promise<ConnectionView | undefined> =>
  (await connectionsAt(typed)).findLast(({ phase, isObserved }) => phase === 'recorded' && !isObserved);

/**
 * Connects, and shows the new catalog or the diagnosis. If the capture has a recorded connection to the address, it
 * resumes that.
 */
export function connect(target: Target): Promise<ConnectionView> {
  const { address, headers, pins } = target;
  void withholdCredentials(address, headers);
  return connectAndShow(async () => {
    const recorded = await recordedAt(address);
    return recorded
      ? workspace.resume(recorded.id, { address, headers }, pins)
      : engine.connect(address, headers, pins);
  }, target);
}

export function resume(connection: string, given: ConnectionSecrets): Promise<ConnectionView> {
  void withholdCredentials(given.address ?? '', given.headers ?? []);
  return connectAndShow(() => workspace.resume(connection, given));
}

/** Connects, and closes older identical connections that are idle, since people connect again in order to refresh. */
export async function connectReplacing(target: Target): Promise<ConnectionView> {
  // If the new process fails to start, the old one must not go on answering with the old code.
  if (target.address.startsWith('stdio:'))
    for (const [id, { address }] of targets) if (address === target.address) await disconnect(id);
  const connection = await connect(target);
  const signature = JSON.stringify(targets.get(connection.id));
  // Only older ones are closed, or two that connect at the same moment would close each other.
  const ids = [...targets.keys()];
  const duplicates = ids
    .slice(0, Math.max(ids.indexOf(connection.id), 0))
    .filter((id) => JSON.stringify(targets.get(id)) === signature);
  for (const id of duplicates) if (!(await engine.isBusy(id))) await disconnect(id);
  return connection;
}

export function disconnect(connection: string): Promise<void> {
  targets.delete(connection);
  return engine.disconnect(connection);
}

/** Connects again as a diagnosis suggests. The user's headers were for one origin, and are not sent to another. */
export function retry({ address, headers, pins }: Target, suggestion: Retry): Promise<ConnectionView> {
  const isSameOrigin =
    !suggestion.address || originOf(suggestion.address) === originOf(parseAddress(address).href);
  const trustedOrigins = [...(pins.trustedOrigins ?? []), ...(suggestion.pins?.trustedOrigins ?? [])];
  return connectReplacing({
    address: suggestion.address ?? address,
    headers: isSameOrigin ? headers : [],
    pins: { ...pins, ...suggestion.pins, trustedOrigins },
  });
}

export async function reconnectAs(connection: string, suggestion: Retry): Promise<void> {
  await retry(targets.get(connection)!, suggestion);
  await disconnect(connection);
}

export async function connectDemo(): Promise<void> {
  const tools = await connectReplacing({ address: DEMO_ADDRESSES.mcp, headers: [], pins: {} });
  await connectReplacing({ address: DEMO_ADDRESSES.agent, headers: [], pins: {} });
  useView.setState({ connection: tools.id });
}
