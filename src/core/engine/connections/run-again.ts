/** Runs a connection's last call again after each restart, if the user has asked for that. */
import type { Json } from '../../json/json';
import { isObject } from '../../json/values';
import type { CatalogItem } from '../../model/catalog';
import type { Exchange } from '../../model/exchanges/exchange';
import type { Model } from '../../model/model';
import type { Operation } from '../../model/operations/operation';
import { argumentsText } from '../../model/summaries';
import { UsageError } from '../../net/usage-error';
import type { ActiveConnection, EngineContext } from '../context';
import { requestRowOf } from '../operations/call';
import { rawApi } from '../operations/raw';

export interface RunAgainView {
  isOn: boolean;
  /** The connection's last call. Its summary is like `quote sku=VLV-220 qty=10`. */
  call: { operation: string; summary: string } | undefined;
  /** Why that call would not run: its item is no longer listed, or it is destructive and the user has not allowed it. */
  obstacle: 'gone' | 'destructive' | undefined;
}

export interface RunAgainApi {
  runAgain(connection: string): RunAgainView;
  /** `shown` is the operation that the user saw named. Turning it on allows that call, even if it is destructive. */
  setRunAgain(connection: string, isOn: boolean, shown?: string): void;
}

const OBSTACLES = {
  gone: 'is no longer in the catalog',
  destructive: 'may be destructive, and you have not allowed it to run again',
};

function requestOf(model: Model, operation: Operation): Exchange | undefined {
  const row = operation.wasSent ? requestRowOf(model, operation) : undefined;
  return row === undefined ? undefined : model.rows.classOf(row).exchange;
}

function lastCallOf({ model, startedByApps }: EngineContext, connection: string): Exchange | undefined {
  for (const operation of [...model.operations.values()].reverse()) {
    const request =
      operation.connection === connection && !startedByApps.has(operation) && requestOf(model, operation);
    if (request) return request;
  }
  return undefined;
}

const paramsOf = ({ call }: Exchange): Json | undefined => call?.params;

function summaryOf(request: Exchange): string {
  const values = paramsOf(request)?.get('arguments');
  return `${request.operation!.title} ${values ? argumentsText(values) : ''}`.trim();
}

/** Equal for two requests that would do the same. */
const keyOf = (request: Exchange): string =>
  ['name', 'arguments'].map((key) => paramsOf(request)?.get(key).text).join(' ');

/**
 * By the specification a tool is destructive unless it says otherwise. That holds here for one that says that it writes.
 * Most tools have no hints at all, and the loop would stop at each of them.
 */
function isDestructive({ effect, definition }: CatalogItem): boolean {
  const hints = isObject(definition) && isObject(definition.annotations) ? definition.annotations : {};
  return effect === 'destructive' || (hints.readOnlyHint === false && hints.destructiveHint !== false);
}

function obstacleTo(request: Exchange, { live }: ActiveConnection): RunAgainView['obstacle'] {
  const { tools, prompts } = live.connection.catalog;
  const lists = new Map<unknown, CatalogItem[]>([
    ['tools/call', tools],
    ['prompts/get', prompts],
  ]);
  const list = lists.get(request.call?.method);
  if (!list) return undefined;
  const item = list.find(({ name }) => name === paramsOf(request)?.get('name').string);
  if (!item) return 'gone';
  return isDestructive(item) ? 'destructive' : undefined;
}

function unallowedObstacleTo(request: Exchange, entry: ActiveConnection): RunAgainView['obstacle'] {
  const obstacle = obstacleTo(request, entry);
  return obstacle === 'destructive' && entry.runAgain?.allowed === keyOf(request) ? undefined : obstacle;
}

/** Resolves to the new operation's id. If the call cannot run, a note says why. */
export async function runLastCall(
  context: EngineContext,
  entry: ActiveConnection,
  isOverdue: boolean,
): Promise<string | undefined> {
  const { model } = context;
  const { live, runAgain } = entry;
  const { id, phase, restarts } = live.connection;
  const request = runAgain && phase === 'connected' && lastCallOf(context, id);
  if (!request) return undefined;
  // A call that the user sent during the restart has met the new server already.
  const isNew = ({ connection, trail }: Operation): boolean =>
    connection === id && trail[0]!.at > restarts.at(-1)!.at;
  if ([...model.operations.values()].some(isNew)) return undefined;
  try {
    if (isOverdue)
      throw new UsageError('The server has not restarted yet, so it may still run the old code.');
    const obstacle = unallowedObstacleTo(request, entry);
    if (obstacle) throw new UsageError(`${request.operation!.title} ${OBSTACLES[obstacle]}.`);
    return await rawApi(context).resend(request.firstRow);
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    live.note('not run again', error.message);
    return undefined;
  }
}

export function runAgainApi(context: EngineContext): RunAgainApi {
  const { model, active, changes } = context;
  return {
    runAgain(connection) {
      const entry = active.get(connection);
      const request = lastCallOf(context, connection);
      return {
        isOn: entry?.runAgain !== undefined,
        call: request && {
          operation: request.operation!.id,
          summary: summaryOf(request),
        },
        obstacle: entry && request && unallowedObstacleTo(request, entry),
      };
    },

    setRunAgain(connection, isOn, shown = '') {
      const entry = active.get(connection);
      if (!entry?.recovery) throw new UsageError('Connect to the server first.');
      const operation = model.operations.get(shown);
      const request = operation && requestOf(model, operation);
      const allowed = request && obstacleTo(request, entry) === 'destructive' ? keyOf(request) : undefined;
      entry.runAgain = isOn ? { allowed } : undefined;
      changes.announce();
    },
  };
}
