import { X } from 'lucide-react';
import type { ReactElement } from 'react';
import { counted } from '../../core/model/phrases';
import { useWorkspace, changeCapture, useLeaving } from '../../state/captures';
import { useScratch } from '../../state/drafts/drafts';
import { workspace } from '../../state/engine/client';
import { useRunner } from '../../state/engine/use-runner';
import { Button } from '../../ui/controls/button';
import { Problem } from '../../ui/layout/pane';
import { Strip } from '../../ui/layout/strip';
import styles from './captures.module.css';

/** What is about to be lost, how an import is going, what it left out, and a store that fails. */
export function CaptureNotices(): ReactElement {
  const { loading, problem, remarks = [] } = useWorkspace();
  const [dismissed, dismiss] = useScratch<string[]>('dismissed notices', []);
  const dismissal = (text: string): ReactElement => (
    <Button
      variant="quiet"
      aria-label="Dismiss"
      className={styles.dismiss}
      onClick={() => dismiss([...dismissed, text])}
    >
      <X size={14} />
    </Button>
  );
  const remark = remarks.join(' ');
  return (
    <>
      <LeavingWarning />
      <DeletedCaptures />
      {loading && (
        <Strip>
          Opening {loading.name}
          <progress aria-label="Opening" className={styles.progress} value={loading.part || 0} />
          {loading.canStop && <Button onClick={() => void workspace.stopImport()}>Stop</Button>}
        </Strip>
      )}
      {problem && !dismissed.includes(problem) && (
        <Strip isWarning>
          {problem}, so this capture is not being kept. Wirelens keeps working. Export it before you close the
          tab{problem.endsWith('full') && ', or delete older captures'}.{dismissal(problem)}
        </Strip>
      )}
      {remark && !dismissed.includes(remark) && (
        <Strip>
          <p className={styles.remark}>{remark}</p>
          {dismissal(remark)}
        </Strip>
      )}
    </>
  );
}

/** The captures whose deletion can still be undone. */
export function DeletedCaptures(): ReactElement[] {
  const { deleted = [] } = useWorkspace();
  const { run, error } = useRunner();
  return deleted.map(({ id, name }) => (
    <Strip key={id}>
      Deleted “{name}”.
      <Button onClick={() => run(() => changeCapture(() => workspace.undelete(id)))}>Undo</Button>
      <Button variant="quiet" onClick={() => run(() => changeCapture(() => workspace.remove(id)))}>
        Delete permanently
      </Button>
      <Problem>{error}</Problem>
    </Strip>
  ));
}

/** Asks before a change of capture closes connections on which work is running. */
export function LeavingWarning(): ReactElement | undefined {
  const leaving = useLeaving();
  if (!leaving) return undefined;
  const { running, label, answer } = leaving;
  return (
    <Strip isWarning>
      {counted(running, 'operation')} {running === 1 ? 'is' : 'are'} still running. Leaving this capture
      closes its connections.
      <Button variant="danger" onClick={() => answer(true)}>
        {label} anyway
      </Button>
      <Button onClick={() => answer(false)}>Stay here</Button>
    </Strip>
  );
}
