import { maskReport } from '../audit/mask-report';
import { serverReport, type Report, type ServerReport } from '../audit/report';
import { trafficOf, type Traffic } from '../audit/traffic';
import { mcpMigration } from '../mcp/audit/migration';
import type { Connection } from '../model/connection';
import { byGravity } from '../model/findings';
import type { EngineContext } from './context';

async function greetingOf(
  { payloads }: EngineContext,
  { catalog: { about } }: Connection,
): Promise<Traffic['greeting']> {
  const decoded = about && (await payloads.read(about.row))?.decoded;
  if (decoded?.type !== 'message' || decoded.envelope.type !== 'result') return undefined;
  return { row: about!.row, capabilities: decoded.envelope.result.get('capabilities') };
}

async function reportOn(context: EngineContext, connection: Connection): Promise<ServerReport> {
  const traffic = trafficOf(context.model, connection, await greetingOf(context, connection));
  return serverReport(
    context.model,
    connection,
    traffic,
    connection.identity!.protocol === 'mcp' ? mcpMigration : undefined,
  );
}

export async function reportOf(context: EngineContext, only: string | undefined): Promise<Report> {
  const { model } = context;
  const isWanted = ({ connection }: { connection: string }): boolean =>
    only === undefined || connection === only;
  const servers = model.servers.filter(({ id, identity }) => identity && isWanted({ connection: id }));
  const report = {
    findings: model.findings.tallies.filter(isWanted).sort(byGravity),
    notObservable: model.findings.unobserved.filter(isWanted),
    servers: await Promise.all(servers.map((server) => reportOn(context, server))),
  };
  return maskReport(report, model);
}
