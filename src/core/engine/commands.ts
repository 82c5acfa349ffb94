import type { ActionKind } from '../capture/records';
import type { Driver, Input, Pilot } from '../net/driver';
import type { HttpRequest } from '../net/ports';
import { requireObjectText, UsageError } from '../net/usage-error';
import type { EngineContext } from './context';

/** `params` is JSON text. A command that throws has sent nothing. */
export interface CommandApi {
  /** Both return the operation's id at once. */
  request(connection: string, method: string, params?: string): Promise<string>;
  message(connection: string, text: string): string;
  preview(connection: string, method: string, params?: string): HttpRequest;
  cancel(operation: string): void;
  approve(operation: string, answer?: Input): void;
  decline(operation: string, answer?: Input): void;
  steer(operation: string, input: Input): void;
}

const PARTICIPLES: Record<ActionKind, string> = {
  cancel: 'cancelled',
  approve: 'approved',
  decline: 'declined',
  steer: 'steered',
};

export function commandApi({ model, live }: EngineContext): CommandApi {
  function driverOf(connection: string): Driver {
    const driver = live.get(connection)?.driver;
    if (driver) return driver;
    const known = model.connections.get(connection);
    throw new UsageError(
      known ? `${known.name} is not connected.` : `There is no connection “${connection}”.`,
    );
  }

  function pilotFor(id: string, kind: ActionKind): Pilot {
    const operation = model.operations.get(id);
    if (!operation) throw new UsageError(`There is no operation “${id}”.`);
    const pilot = driverOf(operation.connection).pilot(operation);
    if (pilot?.controls().effects[kind] !== undefined) return pilot;
    throw new UsageError(`${operation.title} cannot be ${PARTICIPLES[kind]} now: it is ${operation.state}.`);
  }

  function checked(method: string, params: string | undefined): [string, string | undefined] {
    if (method === '') throw new UsageError('The method is empty.');
    return [method, params === undefined ? undefined : requireObjectText(params, 'The params')];
  }

  return {
    async request(connection, method, params) {
      const request = checked(method, params);
      if (driverOf(connection).needsCatalog?.(...request)) await live.get(connection)?.catalogLoading;
      return driverOf(connection).request(...request).id;
    },
    message: (connection, text) => driverOf(connection).message(text).id,
    preview: (connection, method, params) => driverOf(connection).preview(...checked(method, params)),
    cancel: (operation) => pilotFor(operation, 'cancel').cancel(),
    approve: (operation, answer) => pilotFor(operation, 'approve').approve(answer),
    decline: (operation, answer) => pilotFor(operation, 'decline').decline(answer),
    steer: (operation, input) => pilotFor(operation, 'steer').steer(input),
  };
}
