import type { Driver } from '../net/driver';
import { UsageError } from '../net/usage-error';
import { connectionOf, type EngineContext, type Live } from './context';

type Driven = Live & { driver: Driver };

export function driven(context: EngineContext, connection: string): Driven {
  const entry = context.live.get(connection);
  if (entry?.driver) return entry as Driven;
  const known = connectionOf(context, connection);
  throw new UsageError(
    entry?.witness
      ? `${known.name} is tapped: its own client does the asking.`
      : `${known.name} is not connected.${entry || known.phase === 'closed' ? '' : ' Reconnect first.'}`,
  );
}

/** A lost connection gets one more try first, since the user may just have started the server. */
export async function readyToSend(context: EngineContext, connection: string): Promise<Driven> {
  const { line, recovery } = driven(context, connection);
  if (line.connection.phase !== 'connected' && (recovery?.needsUser || !(await recovery?.reconnect()))) {
    const { name, diagnosis } = line.connection;
    throw new UsageError(`${name} is not connected.${diagnosis ? ` ${diagnosis.title}.` : ''}`);
  }
  return driven(context, connection);
}
