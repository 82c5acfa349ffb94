import type { Diagnosis, Retry } from '../../core/capture/records';
import type { ConnectResult } from '../../core/engine/connections/index';
import type { ConnectionSecrets } from '../../core/engine/connections/resume';
import type { ConnectionView } from '../../core/engine/connections/view';
import { originOf, parseAddress } from '../../core/net/address';
import type { Target } from '../../core/relay/messages';
import { DEMO_ADDRESSES } from '../../demo/addresses';
import { captureSettled, useWorkspace } from '../captures';
import { inheritDrafts } from '../drafts/inherited-drafts';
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

/** How each open connection was asked for. */
const targets = new Map<string, Target>();
useWorkspace.subscribe((now, before) => now.id !== before.id && targets.clear());

let joining: Promise<unknown> = Promise.resolve();

export function holdCommandsFor(work: Promise<unknown>): void {
  joining = work.catch(() => {});
}

/** Without this wait, a command in the page's first moments would find no relay, or the wrong capture. */
export const settled = (): Promise<unknown> => joining.then(captureSettled);

async function showing(attempt: () => Promise<ConnectResult>, target?: Target): Promise<ConnectionView> {
  useView.setState({ failure: undefined, failedTarget: undefined });
  await settled();
  const result = await attempt();
  if ('connection' in result) {
    const { id, address, place, pins } = result.connection;
    inheritDrafts(place);
    targets.set(id, { headers: [], pins, ...target, address });
    useView.setState({ connection: id });
    // It was open for a connection that had failed.
    if (useSignInPanel.getState().again && useSignInPanel.getState().id === result.connection.signIn?.id)
      closeSignIn();
    return result.connection;
  }
  const signIn = result.signIn ? { id: result.signIn, again: () => showing(attempt, target) } : undefined;
  const failure = { ...result.diagnosis, signIn };
  if (!result.wasStopped) useView.setState({ failure, failedTarget: target });
  throw new ConnectError(failure);
}

export async function connectionsAt(typed: string): Promise<ConnectionView[]> {
  try {
    return engine.connectionsAt(parseAddress(typed).href);
  } catch {
    // Connecting says what is wrong with the address.
    return [];
  }
}

const recordedAt = async (typed: string): Promise<ConnectionView | undefined> =>
  (await connectionsAt(typed)).findLast(({ phase, isObserved }) => phase === 'recorded' && !isObserved);

/** Connects and shows the result, be it the new catalog or the diagnosis. A recorded connection is taken up. */
export function connect(target: Target): Promise<ConnectionView> {
  const { address, headers, pins } = target;
  void withholdCredentials(address, headers);
  return showing(async () => {
    const recorded = await recordedAt(address);
    return recorded
      ? workspace.resume(recorded.id, { address, headers }, pins)
      : engine.connect(address, headers, pins);
  }, target);
}

export function resume(connection: string, given: ConnectionSecrets): Promise<ConnectionView> {
  void withholdCredentials(given.address ?? '', given.headers ?? []);
  return showing(() => workspace.resume(connection, given));
}

/** Connecting again is how people refresh, so an idle twin gives way. */
export async function connectAfresh(target: Target): Promise<ConnectionView> {
  // If the new process fails to start, the old one must not go on answering with the old code.
  if (target.address.startsWith('stdio:'))
    for (const [id, { address }] of targets) if (address === target.address) await disconnect(id);
  const connection = await connect(target);
  const spelling = JSON.stringify(targets.get(connection.id));
  // Only older ones, or two that arrive together would close each other.
  const ids = [...targets.keys()];
  const twins = ids
    .slice(0, Math.max(ids.indexOf(connection.id), 0))
    .filter((id) => JSON.stringify(targets.get(id)) === spelling);
  for (const id of twins) if (!(await engine.isBusy(id))) await disconnect(id);
  return connection;
}

export function disconnect(connection: string): Promise<void> {
  targets.delete(connection);
  return engine.disconnect(connection);
}

/** The user's headers were for one origin, and do not follow to another. */
export function retry({ address, headers, pins }: Target, way: Retry): Promise<ConnectionView> {
  const isSameOrigin = !way.address || originOf(way.address) === originOf(parseAddress(address).href);
  const trustedOrigins = [...(pins.trustedOrigins ?? []), ...(way.pins?.trustedOrigins ?? [])];
  return connectAfresh({
    address: way.address ?? address,
    headers: isSameOrigin ? headers : [],
    pins: { ...pins, ...way.pins, trustedOrigins },
  });
}

export async function reconnectAs(connection: string, way: Retry): Promise<void> {
  await retry(targets.get(connection)!, way);
  await disconnect(connection);
}

export async function connectDemo(): Promise<void> {
  const tools = await connectAfresh({ address: DEMO_ADDRESSES.mcp, headers: [], pins: {} });
  await connectAfresh({ address: DEMO_ADDRESSES.agent, headers: [], pins: {} });
  useView.setState({ connection: tools.id });
}
