import { maskReport, serverReport, type Report, type ServerReport } from '../../audit/report/index';
import { trafficOf, type Traffic } from '../../audit/report/traffic';
import { secretsOf } from '../../capture/masking/learned-secrets';
import { mcpMigration } from '../../mcp/audit/migration';
import { bySeverity } from '../../model/checks/findings';
import type { Connection } from '../../model/connection';
import type { EngineContext } from '../context';

async function serverInfoOf(
  { payloads }: EngineContext,
  { catalog: { about } }: Connection,
): Promise<Traffic['serverInfo']> {
  const decoded = about && (await payloads.read(about.row))?.decoded;
  if (decoded?.type !== 'message' || decoded.envelope.type !== 'result') return undefined;
  return { row: about!.row, capabilities: decoded.envelope.result.get('capabilities') };
}

const MAX_ROUNDS_READ = 200;

/** In 2026-07-28 a server's requests travel inside results. */
async function addInputRequests(
  { model, payloads }: EngineContext,
  connection: Connection,
  { fromServer }: Traffic,
): Promise<void> {
  const rounds = [...model.rows.firsts()].filter(
    ([, row]) => row.connection === connection && row.state === 'input-required',
  );
  for (const [row] of rounds.slice(0, MAX_ROUNDS_READ)) {
    const decoded = (await payloads.read(row))?.decoded;
    if (decoded?.type !== 'message' || decoded.envelope.type !== 'result') continue;
    const requests = decoded.envelope.result.get('inputRequests');
    for (const method of requests.keys.flatMap((key) => requests.get(key).get('method').string ?? []))
      if (!fromServer.has(method)) fromServer.set(method, row);
  }
}

async function reportOn(context: EngineContext, connection: Connection): Promise<ServerReport> {
  const traffic = trafficOf(context.model, connection, await serverInfoOf(context, connection));
  await addInputRequests(context, connection, traffic);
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
    findings: model.findings.tallies.filter(isWanted).sort(bySeverity),
    notObservable: model.findings.unobserved.filter(isWanted),
    muted: [],
    servers: await Promise.all(servers.map((server) => reportOn(context, server))),
  };
  return maskReport(report, await secretsOf(context.capture, () => context.recorder.clock.nextTask()));
}
