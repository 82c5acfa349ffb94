/** Takes up a connection of a capture that was opened again. */
import { sessionIn } from '../../capture/headers';
import { holdsStandIn, isMasked } from '../../capture/masking/stand-ins';
import { RECORDING_STOPPED, type Header } from '../../capture/records';
import type { Connection } from '../../model/connection';
import type { Exchange } from '../../model/exchanges/exchange';
import type { Model } from '../../model/model';
import type { Operation } from '../../model/operations/operation';
import { isFinal, isUnfinished } from '../../model/operations/states';
import type { Driver } from '../../net/client/driver';
import type { LiveConnection } from '../../net/client/live-connection';

/** What masking takes out of a stored connection. */
export interface ConnectionSecrets {
  address?: string | undefined;
  headers?: Header[] | undefined;
  sessionId?: string | undefined;
}

/** Which of those the user has to give again. */
export interface MissingSecrets {
  address: boolean;
  headers: string[];
  sessionId: boolean;
}

const unfinishedOf = (model: Model, { id }: Connection): Operation[] =>
  [...model.operations.values()].filter(({ connection, state }) => connection === id && !isFinal(state));

const startOf = (model: Model, operation: Operation): Exchange | undefined =>
  [...model.exchanges.values()].findLast(
    (exchange) => exchange.operation === operation && exchange.call?.method === operation.method,
  );

/** A stand-in, unless this tab started the task. */
const sessionOf = (model: Model, task: Operation): string | undefined =>
  sessionIn(startOf(model, task)?.request.headers);

export function missingSecretsOf(model: Model, connection: Connection): MissingSecrets {
  const { address, headers = [] } = connection.record;
  return {
    address: holdsStandIn(address),
    headers: headers.filter(([, value]) => holdsStandIn(value)).map(([name]) => name),
    sessionId: unfinishedOf(model, connection).some(
      (task) => task.taskId !== undefined && isUnfinished(task.state) && isMasked(sessionOf(model, task)),
    ),
  };
}

/** They ended with the page, which could not put that on record. */
export function closeLeftovers(live: LiveConnection): void {
  const { recorder, connection } = live;
  live.setStatus({ phase: 'reconnecting' });
  for (const { request } of recorder.model.exchanges.open) {
    if (request.connection !== connection.id) continue;
    recorder.record({
      type: 'close',
      exchange: request.exchange,
      by: 'client',
      reason: RECORDING_STOPPED,
    });
  }
}

export function pickUpWork(live: LiveConnection, driver: Driver, givenSessionId: string | undefined): void {
  const { model } = live.recorder;
  for (const operation of unfinishedOf(model, live.connection)) {
    const cause = { operation: operation.id };
    if (operation.taskId !== undefined) {
      const params = startOf(model, operation)?.call?.params.text;
      const recorded = sessionOf(model, operation);
      const sessionId = isMasked(recorded) ? givenSessionId : recorded;
      live.note('picking up the task', `By its id, ${operation.taskId}.`, cause);
      driver.pickUp(operation, params ? driver.freshen(params) : undefined, sessionId);
    } else if (isUnfinished(operation.state)) {
      live.note(
        'not sent again',
        'It is no task, so it ended with the page. The work may have gone on.',
        cause,
        'operation-lost',
      );
    }
  }
}
