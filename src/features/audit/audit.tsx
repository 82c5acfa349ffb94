import { Download } from 'lucide-react';
import { useState, type ReactElement } from 'react';
import { withoutMuted, type Report } from '../../core/audit/report';
import type { ConnectionView } from '../../core/engine/connections/view';
import { useMuted } from '../../state/drafts/muting';
import { useActiveConnection, useConnections, useReport } from '../../state/engine/queries';
import { Button } from '../../ui/controls/button';
import { Remark } from '../../ui/controls/fields';
import { download } from '../../ui/files-and-clipboard';
import { Hint } from '../../ui/layout/pane';
import { AuditForm } from './audit-form';
import styles from './audit.module.css';
import { Migration, TransportTable, Verdicts } from './report-sections';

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
  if (identity?.transport === 'stdio') return 'A process serves one client, so there is nothing to probe.';
  if (isObserved) return 'This is someone else’s traffic. To probe the server, connect to it yourself.';
  return phase === 'recorded' || phase === 'closed' ? 'Connect again to probe the server.' : undefined;
}

function AuditOf({ connection }: { connection: ConnectionView }): ReactElement | undefined {
  const report = useReport(connection.id);
  const muted = useMuted();
  const server = report?.servers[0];
  const [isReopened, setIsReopened] = useState(false);
  if (!server) return undefined;
  const obstacle = whyNoProbes(connection);
  const hasForm = !obstacle && (!server.isAudited || isReopened);
  return (
    <section aria-label="Audit" className={styles.audit}>
      <header className={styles.heading}>
        <h2>{connection.name}</h2>
        {!obstacle && !hasForm && <Button onClick={() => setIsReopened(true)}>Audit again…</Button>}
        <Button onClick={() => void saveAsMarkdown(withoutMuted(report, muted))}>
          <Download size={13} />
          Export as Markdown
        </Button>
      </header>
      {obstacle && <Remark>{obstacle}</Remark>}
      {hasForm && <AuditForm connection={connection} onDone={() => setIsReopened(false)} />}
      <Verdicts server={server} />
      <TransportTable transports={server.transports} />
      {server.migration && <Migration obstacles={server.migration} />}
    </section>
  );
}
