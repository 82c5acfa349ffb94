import type { Auditor, AuditOptions } from '../../audit/auditor';
import type { Report, Unchecked } from '../../audit/report';
import type { Auditable } from '../../audit/target';
import type { Finding, Findings, FindingTally, Unobserved } from '../../model/checks/findings';
import { UsageError } from '../../net/usage-error';
import { type EngineContext, requireDriver } from '../context';
import type { LastSeen } from '../review/last-seen';
import { catchUpWhenIdle } from './catch-up';

export interface FindingApi {
  /** Like all here but `findingsSoFar`, it first runs the checks that trail. */
  findings(): FindingTally[];
  /** As `findings`, once descriptions have been compared with those of the last visit. */
  allFindings(): Promise<FindingTally[]>;
  /** For the screen, which does not wait. */
  findingsSoFar(): Pick<Findings, 'tallies' | 'unobserved'>;
  /** The occurrences of a finding. If there are very many, only the first are kept. */
  repeatsOf(finding: Finding): Finding[];
  unobserved(): Unobserved[];
  /** Describes every probe that `audit` may send. There are none for a stdio server. */
  auditPlan(connection: string, options?: AuditOptions): Promise<string[]>;
  /** Resolves when it has ended or been stopped: to why the probes did not get through, if they did not. */
  audit(connection: string, options?: AuditOptions): Promise<string | undefined>;
  stopAudit(connection: string): void;
  isAuditing(connection: string): boolean;
  /** The report on one connection, or on all. It is masked, since it is meant to be shared. */
  report(connection?: string, unchecked?: Unchecked[]): Promise<Report>;
}

export function findingApi(context: EngineContext, lastSeen: LastSeen): FindingApi {
  const { model } = context;
  catchUpWhenIdle(context);
  const running = new Map<string, AbortController>();

  async function auditorFor(connection: string, options: AuditOptions): Promise<Auditor | undefined> {
    const { live, driver } = requireDriver(context, connection);
    if (options.task !== undefined && driver.identity.protocol !== 'a2a')
      throw new UsageError('Only an A2A agent is audited with a task.');
    live.guard.check(
      options.task,
      ...(options.replicas ?? []),
      ...(options.secondHeaders ?? []).map((header) => header.join(': ')),
    );
    const target = await (driver as Auditable).auditTarget(options.task);
    if (!target && (options.replicas?.length || options.secondHeaders?.length))
      throw new UsageError('A stdio server has no replicas and no second user.');
    return target && new (await import('../../audit/auditor')).Auditor(live, target, options);
  }

  return {
    findings: () => model.findings.tallies,
    allFindings: () => lastSeen.compared().then(() => model.findings.tallies),
    findingsSoFar() {
      const { tallies, unobserved } = model.findingsSoFar;
      return { tallies, unobserved };
    },
    repeatsOf: (finding) => model.findings.repeatsOf(finding),
    unobserved: () => model.findings.unobserved,
    auditPlan: async (connection, options = {}) => (await auditorFor(connection, options))?.plan ?? [],

    async audit(connection, options = {}) {
      if (running.has(connection)) throw new UsageError('An audit of this server is running already.');
      const stop = new AbortController();
      running.set(connection, stop);
      try {
        return await (await auditorFor(connection, options))?.run(stop.signal);
      } finally {
        running.delete(connection);
        context.changes.announce();
      }
    },

    stopAudit: (connection) => running.get(connection)?.abort(),
    isAuditing: (connection) => running.has(connection),
    async report(only, unchecked) {
      await lastSeen.compared();
      return (await import('./report')).reportOf(context, only, unchecked);
    },
  };
}
