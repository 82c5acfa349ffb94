import { useQuery } from '@tanstack/react-query';
import { Download } from 'lucide-react';
import { useRef, useState, type ReactElement } from 'react';
import { withoutMuted, type Report } from '../../core/audit/report';
import type { ConnectionView } from '../../core/engine/connections/view';
import { useMuted } from '../../state/drafts/muting';
import { engine } from '../../state/engine/client';
import { useActiveConnection, useCaptureQuery, useConnections, useEngine } from '../../state/engine/queries';
import { LIVE } from '../../state/engine/query-client';
import { CommandButton } from '../../ui/commands/command-button';
import { useCommandHandlers } from '../../ui/commands/registry';
import { Remark } from '../../ui/controls/fields';
import { download } from '../../ui/files-and-clipboard';
import { focusContainer } from '../../ui/keyboard/pane-focus';
import { Hint } from '../../ui/layout/pane';
import { AuditForm } from './audit-form';
import styles from './audit.module.css';
import { Migration, TransportTable, Verdicts } from './report-sections';

const REPORT_REFRESH_MS = 1000;

/** The Audit tab: the form that runs the probes, and the report for the active connection. */
export function Audit(): ReactElement {
  const known = useConnections().findLast(({ identity }) => identity);
  const connection = useActiveConnection() ?? known;
  if (!connection?.identity)
    return (
      <Hint>Connect to a server of your own, and find out whether its transport is stateless and safe.</Hint>
    );
  return <AuditOf key={connection.id} connection={connection} />;
}

async function saveAsMarkdown(report: Report): Promise<void> {
  const { reportText } = await import('../../core/formats/report/write');
  download(new Blob([reportText(report, 'markdown'), '\n'], { type: 'text/markdown' }), 'wirelens-report.md');
}

function whyNoProbes({ isObserved, phase, identity }: ConnectionView): string | undefined {
  if (identity?.transport === 'stdio')
    return 'A stdio server has only one client, so there is nothing to probe.';
  if (isObserved) return 'This is another client’s traffic. To probe the server, connect to it yourself.';
  return phase === 'recorded' || phase === 'closed' ? 'Connect again to probe the server.' : undefined;
}

function AuditOf({ connection }: { connection: ConnectionView }): ReactElement | undefined {
  const { id } = connection;
  const isRunning = useEngine([LIVE, 'auditing', id], () => engine.isAuditing(id)) ?? false;
  // The report reads every exchange, so it is refreshed on a timer instead of with each change.
  const query = useCaptureQuery(['report', id, isRunning], () => engine.report(id));
  const report = useQuery({ ...query, throwOnError: true, refetchInterval: REPORT_REFRESH_MS }).data;
  return report?.servers[0] && <ServerAudit connection={connection} report={report} isRunning={isRunning} />;
}

function ServerAudit({
  connection,
  report,
  isRunning,
}: {
  connection: ConnectionView;
  report: Report;
  isRunning: boolean;
}): ReactElement {
  const server = report.servers[0]!;
  const muted = useMuted();
  const section = useRef<HTMLElement>(null);
  const [isReopened, setIsReopened] = useState(false);

  function showProbes(): void {
    setIsReopened(server.isAudited);
    focusContainer(section.current!);
  }
  useCommandHandlers({
    'audit.prepare': { run: showProbes },
    'audit.export': { run: () => saveAsMarkdown(withoutMuted(report, muted)) },
  });

  const obstacle = whyNoProbes(connection);
  const hasForm = !obstacle && (!server.isAudited || isReopened);
  return (
    <section ref={section} aria-label="Audit" className={styles.audit}>
      <header className={styles.heading}>
        <h2>{connection.name}</h2>
        {!obstacle && !hasForm && <CommandButton command="audit.prepare">Audit again…</CommandButton>}
        <CommandButton command="audit.export">
          <Download size={13} />
          Export as Markdown
        </CommandButton>
      </header>
      {obstacle && <Remark>{obstacle}</Remark>}
      {hasForm && (
        <AuditForm connection={connection} isRunning={isRunning} onDone={() => setIsReopened(false)} />
      )}
      <Verdicts server={server} />
      <TransportTable transports={server.transports} />
      {server.migration && <Migration obstacles={server.migration} />}
    </section>
  );
}
