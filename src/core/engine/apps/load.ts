/** Finds the app of a tool call: on its server or, for a tap or a file, among what was recorded. */
import { errorText } from '../../framing/json-rpc';
import { Json } from '../../json/json';
import { readAppResource } from '../../mcp/apps/resource';
import { type ReportApp, RULES } from '../../mcp/apps/rules';
import { appUriOf, uiMetaOf } from '../../mcp/apps/tool-meta';
import type { Operation } from '../../model/operations/operation';
import { oneLine, quoted } from '../../model/phrases';
import { UsageError } from '../../net/usage-error';
import { connectionOf, type EngineContext } from '../context';
import { toolOf } from '../results/status';
import { outcomeOf, startOperation } from './calls';
import { AppRun, reporterOn } from './run';

/** The row that answers resources/read. */
async function readLive(context: EngineContext, { connection }: Operation, uri: string): Promise<number> {
  const reading = await startOperation(context, connection, ['resources/read', JSON.stringify({ uri })]);
  await outcomeOf(context, reading);
  if (reading.origin && 'path' in reading.origin) return reading.origin.row;
  throw new UsageError(`The app could not be read. ${oneLine(reading.outputText, 400)}`);
}

function findRecorded({ model }: EngineContext, { connection }: Operation, uri: string): number {
  const read = model.rows.calls
    .values()
    .findLast(
      ({ method, params, hasResult, exchange }) =>
        method === 'resources/read' &&
        hasResult &&
        params.get('uri').string === uri &&
        exchange.request.connection === connection,
    );
  if (read?.replyRow !== undefined) return read.replyRow;
  throw new UsageError(
    `The client never read ${quoted(uri)}, so it is not in the capture. Connect to the server to run it.`,
  );
}

export async function loadApp(context: EngineContext, id: string, ownOrigins: string[]): Promise<AppRun> {
  const { model, payloads, active } = context;
  const operation = model.operations.get(id);
  const tool = operation && toolOf(context, operation);
  const uri = appUriOf(tool);
  if (!operation || !tool || uri === undefined)
    throw new UsageError('This is not a call of a tool with an app.');

  const isLive = active.get(operation.connection)?.driver !== undefined;
  const row = await (isLive ? readLive : findRecorded)(context, operation, uri);
  const { envelope } = (await payloads.read(row))!;
  // On a shared pipe the answer comes in another exchange than its request, which is the one that knows its row.
  const { request } = model.rows.calls.get(row)?.exchange ?? model.rows.classOf(row).exchange!;
  const report: ReportApp = isLive ? reporterOn(context, request.exchange) : () => {};
  if (!uri.startsWith('ui://')) report(RULES.uri, `The app of ${quoted(tool.name)} is ${quoted(uri)}.`);
  if (uiMetaOf(tool).resourceUri === undefined)
    report(RULES.flatUri, `${quoted(tool.name)} has only "ui/resourceUri".`);

  const { resources } = connectionOf(context, operation.connection).catalog;
  const listed = Json.parse(JSON.stringify(resources.find((item) => item.uri === uri)?.definition ?? {}));
  const resource =
    envelope?.type === 'result' && readAppResource(envelope.result, uri, { listed, ownOrigins, report });
  if (resource) return new AppRun(context, { operation, tool, uri, resource });
  const reason = envelope?.type === 'error' ? oneLine(errorText(envelope.error)) : 'it has no text or blob';
  report(RULES.missing, `${quoted(uri)} could not be read: ${reason}.`);
  throw new UsageError(`The server has no app at ${quoted(uri)}: ${reason}.`);
}
