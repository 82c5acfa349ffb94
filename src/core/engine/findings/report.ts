import { accessIn, type Access } from '../../audit/access';
import {
  maskReport,
  serverReport,
  type Report,
  type ReportedFinding,
  type ServerReport,
  type Unchecked,
} from '../../audit/report';
import { serverRowsIn, trafficOf, type ServerRows } from '../../audit/report/traffic';
import { secretsOf } from '../../capture/masking/learned-secrets';
import { mcpMigration } from '../../mcp/audit/migration';
import { bySeverity, type Findings, type FindingTally } from '../../model/checks/findings';
import type { Connection } from '../../model/connection';
import type { EngineContext } from '../context';

const MAX_ROUNDS_READ = 200;

async function reportOn(
  { model, payloads }: EngineContext,
  connection: Connection,
  access: Access,
  serverRows: ServerRows = [],
): Promise<ServerReport> {
  const { about } = connection.catalog;
  const capabilities = about && (await payloads.result(about.row))?.get('capabilities');
  const traffic = trafficOf(
    model,
    connection,
    access,
    serverRows,
    capabilities && { row: about!.row, capabilities },
  );

  // In 2026-07-28 a server's requests travel inside results.
  const rounds = serverRows.filter(([, { state }]) => state === 'input-required');
  for (const [row] of rounds.slice(0, MAX_ROUNDS_READ)) {
    const requests = (await payloads.result(row))?.get('inputRequests');
    for (const method of requests?.keys.flatMap((key) => requests.get(key).get('method').string ?? []) ?? [])
      if (!traffic.fromServer.has(method)) traffic.fromServer.set(method, row);
  }
  const migration = connection.identity!.protocol === 'mcp' ? mcpMigration : undefined;
  return serverReport(model, connection, traffic, migration);
}

function withOthers(findings: Findings, tally: FindingTally): ReportedFinding {
  const said = new Set([tally.message]);
  const others = findings
    .repeatsOf(tally)
    .filter(({ message }) => !said.has(message) && said.add(message))
    .map(({ message, row, path, header }) => ({
      message,
      row,
      ...(path && { path }),
      ...(header && { header }),
    }));
  return others.length > 0 ? { ...tally, others } : tally;
}

export async function reportOf(
  context: EngineContext,
  only: string | undefined,
  unchecked: Unchecked[] = [],
  extend = (report: Report): Report => report,
): Promise<Report> {
  const { model } = context;
  const isWanted = ({ connection }: { connection: string }): boolean =>
    only === undefined || connection === only;
  const servers = model.servers.filter(({ id, identity }) => identity && isWanted({ connection: id }));
  const [accessOf, serverRows] = [accessIn(model), serverRowsIn(model)];
  const report = {
    findings: model.findings.tallies
      .filter(isWanted)
      .sort(bySeverity)
      .map((tally) => withOthers(model.findings, tally)),
    notObservable: model.findings.unobserved.filter(isWanted),
    muted: [],
    servers: await Promise.all(
      servers.map((server) => reportOn(context, server, accessOf(server), serverRows.get(server))),
    ),
    ...(unchecked.length > 0 && { unchecked }),
  };
  return maskReport(
    extend(report),
    await secretsOf(context.capture, () => context.recorder.clock.nextTask()),
  );
}
