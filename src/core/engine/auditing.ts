import type { Auditable } from '../audit/auditee';
import { Auditor, type AuditOptions } from '../audit/auditor';
import { serverReport, type Report, type ServerReport } from '../audit/report';
import { trafficOf, type Traffic } from '../audit/traffic';
import { maskReport } from '../audit/mask-report';
import { mcpMigration } from '../mcp/audit/migration';
import { byGravity } from '../model/findings';
import type { Connection } from '../model/connection';
import { UsageError } from '../net/usage-error';
import type { EngineContext } from './context';
import { driven } from './drivers';

export interface AuditApi {
  /** Every probe that `audit` may send. A process gets none. */
  auditPlan(connection: string, options?: AuditOptions): string[];
  /** Resolves when it has ended or been stopped. */
  audit(connection: string, options?: AuditOptions): Promise<void>;
  stopAudit(connection: string): void;
  isAuditing(connection: string): boolean;
  /** Of one connection, or of all. It is masked, being made to be passed on. */
  report(connection?: string): Promise<Report>;
}

export function auditApi(context: EngineContext): AuditApi {
  const { model, payloads, changes } = context;
  const running = new Map<string, Auditor>();

  function auditorFor(connection: string, options: AuditOptions): Auditor | undefined {
    const { line, driver } = driven(context, connection);
    if (options.task !== undefined && driver.identity.protocol !== 'a2a')
      throw new UsageError('Only an A2A agent is audited with a task.');
    const auditee = (driver as Auditable).auditee(options.task);
    if (!auditee && (options.replicas?.length || options.secondHeaders?.length))
      throw new UsageError('A process has no replicas and no second user.');
    return auditee && new Auditor(line, auditee, options);
  }

  async function greetingOf({ catalog: { about } }: Connection): Promise<Traffic['greeting']> {
    const decoded = about && (await payloads.read(about.row))?.decoded;
    if (decoded?.type !== 'message' || decoded.envelope.type !== 'result') return undefined;
    return { row: about!.row, capabilities: decoded.envelope.result.get('capabilities') };
  }

  async function reportOn(connection: Connection): Promise<ServerReport> {
    const traffic = trafficOf(model, connection, await greetingOf(connection));
    return serverReport(
      model,
      connection,
      traffic,
      connection.identity!.protocol === 'mcp' ? mcpMigration : undefined,
    );
  }

  return {
    auditPlan: (connection, options = {}) => auditorFor(connection, options)?.plan ?? [],

    async audit(connection, options = {}) {
      if (running.has(connection)) throw new UsageError('An audit of this server is running already.');
      const auditor = auditorFor(connection, options);
      if (!auditor) return;
      running.set(connection, auditor);
      await auditor.run().finally(() => {
        running.delete(connection);
        changes.announce();
      });
    },

    stopAudit: (connection) => running.get(connection)?.stop(),
    isAuditing: (connection) => running.has(connection),

    async report(only) {
      const isWanted = ({ connection }: { connection: string }): boolean =>
        only === undefined || connection === only;
      const servers = model.servers.filter(({ id, identity }) => identity && isWanted({ connection: id }));
      const report = {
        findings: model.findings.tallies.filter(isWanted).sort(byGravity),
        notObservable: model.findings.unobserved.filter(isWanted),
        servers: await Promise.all(servers.map(reportOn)),
      };
      return maskReport(report, model);
    },
  };
}
