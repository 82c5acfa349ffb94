import type { Diagnosis, Retry } from '../core/capture/records';
import type { ConnectionView } from '../core/engine/connection-view';
import { originOf, parseAddress } from '../core/net/address';
import type { Target } from '../core/relay/messages';
import { DEMO_ADDRESSES } from '../demo/addresses';
import { knownCompanion, pair, pairingFailure, pairingSettled } from './companion';
import { engine } from './engine';
import { useView } from './view';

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

/** How each open connection was asked for. The capture does not give the user's headers back. */
const targets = new Map<string, Target>();

/** Connects and shows the result, be it the new catalog or the diagnosis. */
export async function connect(target: Target): Promise<ConnectionView> {
  useView.setState({ failure: undefined, failedTarget: undefined });
  await pairingSettled();
  const result = await engine.connect(target.address, target.headers, target.pins);
  if ('connection' in result) {
    targets.set(result.connection.id, { ...target, address: result.connection.address });
    useView.setState({ connection: result.connection.id });
    return result.connection;
  }
  if (!result.wasStopped) useView.setState({ failure: result.diagnosis, failedTarget: target });
  throw new ConnectError(result.diagnosis);
}

/** Connecting again is how people refresh, so an idle twin gives way. */
export async function connectAfresh(target: Target): Promise<ConnectionView> {
  const connection = await connect(target);
  const spelling = JSON.stringify(targets.get(connection.id));
  for (const [id, other] of targets) {
    if (id !== connection.id && JSON.stringify(other) === spelling && !(await engine.isBusy(id)))
      await disconnect(id);
  }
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

/** Pairs, and connects to what the companion was told. Each failure to connect shows by itself. */
export async function joinCompanion(printed: string): Promise<void> {
  const named = await pair(printed);
  useView.setState({ failure: undefined });
  void Promise.allSettled(named.map(connectAfresh));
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
