import type { Diagnosis, Retry } from '../../core/capture/records';
import type { RestartResult } from '../../core/engine/connections/restart';
import type { ConnectionSecrets } from '../../core/engine/connections/resume';
import type { ConnectionView } from '../../core/engine/connections/view';
import { originOf, parseAddress } from '../../core/net/address';
import type { FileChange, Target } from '../../core/relay/messages';
import { DEMO_ADDRESSES } from '../../demo/addresses';
import { captureSettled } from '../capture-turns';
import { useWorkspace } from '../captures';
import { inheritDrafts } from '../drafts/drafts';
import { withholdCredentials } from '../drafts/tab-drafts';
import { engine, workspace } from '../engine/client';
import { selectOperation, useView } from '../view';
import { applyConfigured } from './configured';
import { rememberServer } from './recent-servers';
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

/** The address, headers and options that each connection was made with. */
const targets = new Map<string, Target>();
useWorkspace.subscribe((now, before) => now.id !== before.id && targets.clear());

export const targetOf = (connection: string): Target | undefined => targets.get(connection);

let pairing: Promise<unknown> = Promise.resolve();

export function delayReadyUntil(work: Promise<unknown>): void {
  pairing = work.catch(() => {});
}

/**
 * Resolves once the page has paired and has restored its capture. A call made earlier would find no relay, or the
 * wrong capture.
 */
export const whenReady = (action?: string): Promise<unknown> => pairing.then(() => captureSettled(action));

async function connectAndShow(
  attempt: () => Promise<RestartResult>,
  target?: Target,
  isUnasked = false,
): Promise<ConnectionView> {
  useView.setState({ failure: undefined, failedTarget: undefined });
  await whenReady('Connect');
  if (target) await applyConfigured(target);
  const result = await attempt();
  const shown = 'connection' in result ? result.connection : result.lost;
  if (shown) {
    const { id, address, place, pins } = shown;
    inheritDrafts(place);
    targets.set(id, { headers: [], pins, ...(target ?? targets.get(id)), address });
    if (!isUnasked || !('connection' in result)) useView.setState({ connection: id });
  }
  if (result.operation) selectOperation(result.operation);
  if ('connection' in result) {
    if (target) void rememberServer(result.connection, target.pins);
    // The sign-in panel was open for an attempt that failed, and this one has succeeded.
    if (useSignInPanel.getState().again && useSignInPanel.getState().id === result.connection.signIn?.id)
      closeSignIn();
    return result.connection;
  }
  const signIn = result.signIn
    ? { id: result.signIn, again: () => connectAndShow(attempt, target) }
    : undefined;
  const failure = { ...result.diagnosis, signIn };
  if (!result.wasStopped && !shown) useView.setState({ failure, failedTarget: target });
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
 * resumes that. If the user did not ask for it, success leaves the choice of connection as it is.
 */
export function connect(target: Target, isUnasked = false): Promise<ConnectionView> {
  const { address, headers, pins } = target;
  void withholdCredentials(address, headers);
  return connectAndShow(
    async () => {
      const recorded = await recordedAt(address);
      return recorded
        ? workspace.resume(recorded.id, { address, headers }, pins)
        : engine.connect(address, headers, pins);
    },
    target,
    isUnasked,
  );
}

export function resume(connection: string, given: ConnectionSecrets): Promise<ConnectionView> {
  void withholdCredentials(given.address ?? '', given.headers ?? []);
  return connectAndShow(() => workspace.resume(connection, given));
}

/**
 * Starts the connection's process again, or reconnects it. It leaves the choice of connection as it is, since a watched
 * file may be the cause. A failure is the connection's own diagnosis, and also rejects.
 */
export async function restart(id: string, change?: FileChange): Promise<ConnectionView> {
  const phase = (await engine.connections()).find((connection) => connection.id === id)?.phase;
  if (phase === 'recorded' || phase === 'closed') return resume(id, {});
  const result = await engine.restart(id, change?.reason, change?.isOverdue);
  if (result.operation) selectOperation(result.operation);
  if ('diagnosis' in result) throw new ConnectError(result.diagnosis);
  return result.connection;
}

function wasMadeFor(id: string, { headers, pins }: Target): boolean {
  const known = targets.get(id);
  return JSON.stringify([known?.headers, known?.pins]) === JSON.stringify([headers, pins]);
}

/**
 * Connects, or restarts the connection that there already is to that target, since people connect again in order to
 * refresh. A server on the network that is busy with a call gets a second connection instead.
 */
export async function connectOrRestart(target: Target, isUnasked = false): Promise<ConnectionView> {
  const { address, headers, pins } = target;
  await whenReady('Connect');
  const earlier = (await connectionsAt(address)).findLast(
    ({ id, isProcess, isObserved, phase }) =>
      !isObserved && phase !== 'failed' && (isProcess || wasMadeFor(id, target)),
  );
  if (!earlier || earlier.phase === 'recorded' || (!earlier.isProcess && (await engine.isBusy(earlier.id))))
    return closeDuplicatesOf(await connect(target, isUnasked), target);
  if (earlier.phase !== 'connecting' && !wasMadeFor(earlier.id, target)) await disconnect(earlier.id);
  const restarted = connectAndShow(() => workspace.resume(earlier.id, { address, headers }, pins), target);
  if (earlier.isProcess || earlier.phase === 'closed') return restarted;
  // Another kind of server may have taken the address, which only detection can tell.
  return restarted.catch(async (error: unknown) => {
    ignoreConnectError(error);
    return closeDuplicatesOf(await connect(target), target);
  });
}

/** Shows the connection that there already is to that target, and connects only if there is none. */
export async function connectIfNeeded(target: Target): Promise<ConnectionView> {
  await whenReady('Connect');
  const open = (await connectionsAt(target.address)).findLast(
    ({ id, phase, isObserved }) => phase === 'connected' && !isObserved && wasMadeFor(id, target),
  );
  if (!open) return connectOrRestart(target);
  useView.setState({ connection: open.id });
  return open;
}

async function closeDuplicatesOf(connection: ConnectionView, target: Target): Promise<ConnectionView> {
  const all = await connectionsAt(target.address);
  // Only older ones are closed, or two that connect at the same moment would close each other.
  for (const { id } of all.slice(
    0,
    all.findIndex(({ id }) => id === connection.id),
  ))
    if (wasMadeFor(id, target) && !(await engine.isBusy(id))) await disconnect(id);
  return connection;
}

export const disconnect = (connection: string): Promise<void> => engine.disconnect(connection);

/** Connects again as a diagnosis suggests. The user's headers were for one origin, and are not sent to another. */
export function retry({ address, headers, pins }: Target, suggestion: Retry): Promise<ConnectionView> {
  const isSameOrigin =
    !suggestion.address || originOf(suggestion.address) === originOf(parseAddress(address).href);
  const trustedOrigins = [...(pins.trustedOrigins ?? []), ...(suggestion.pins?.trustedOrigins ?? [])];
  return connectOrRestart({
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
  const tools = await connectOrRestart({ address: DEMO_ADDRESSES.mcp, headers: [], pins: {} });
  for (const address of [DEMO_ADDRESSES.agent, DEMO_ADDRESSES.quoting])
    await connectOrRestart({ address, headers: [], pins: {} });
  useView.setState({ connection: tools.id });
}
