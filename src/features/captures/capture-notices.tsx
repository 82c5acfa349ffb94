import { X } from 'lucide-react';
import type { ReactElement } from 'react';
import { counted } from '../../core/model/phrases';
import { useWaitingActions } from '../../state/capture-turns';
import { changeCapture, useLeaveQuestion, useWorkspace, waitingActions } from '../../state/captures';
import { useScratch } from '../../state/drafts/drafts';
import { workspace } from '../../state/engine/client';
import { useRunner } from '../../state/engine/use-runner';
import { OfferButton } from '../../ui/commands/offers';
import { IconButton } from '../../ui/controls/button';
import { Problem } from '../../ui/layout/pane';
import { Strip } from '../../ui/layout/strip';
import styles from './captures.module.css';

/**
 * The notices about the capture: running work that would be lost, deletions to undo, an import's progress and
 * remarks, and storage errors.
 */
export function CaptureNotices(): ReactElement {
  const { loading, problem, remarks = [] } = useWorkspace();
  const waiting = useWaitingActions(() => waitingActions().join(', '));
  const [dismissed, dismiss] = useScratch<string[]>('dismissed notices', []);
  const dismissButton = (text: string): ReactElement => (
    <IconButton
      icon={X}

      label="Dismiss"
      className={styles.dismiss}
      onClick={() => dismiss([...dismissed, text])}
    />
  );
  const remark = remarks.join(' ');
  return (
    <>
      <LeavingWarning />
      <DeletedCaptures />
      {loading && (
        <Strip isWarning={waiting !== ''}>
          Opening {loading.name}
          <progress aria-label="Opening" className={styles.progress} value={loading.part || 0} />
          {waiting && <b>Waiting until it has opened: {waiting}</b>}
          {loading.canStop && (
            <OfferButton offer="Stop opening the file" onClick={() => workspace.stopImport()}>
              Stop
            </OfferButton>
          )}
        </Strip>
      )}
      {problem && !dismissed.includes(problem) && (
        <Strip isWarning>
          {problem}, so this capture is not being kept. Wirelens keeps working. Export it before you close the
          tab{problem.endsWith('full') && ', or delete older captures'}.{dismissButton(problem)}
        </Strip>
      )}
      {remark && !dismissed.includes(remark) && (
        <Strip>
          <p className={styles.remark}>{remark}</p>
          {dismissButton(remark)}
        </Strip>
      )}
    </>
  );
}

/** The captures whose deletion can still be undone. */
function DeletedCaptures(): ReactElement[] {
  const { deleted = [] } = useWorkspace();
  const { run, error } = useRunner();
  return deleted.map(({ id, name }) => (
    <Strip key={id}>
      Deleted “{name}”.
      <OfferButton
        offer={`Undo the deletion of “${name}”`}
        onClick={() => run(() => changeCapture(() => workspace.undelete(id), 'Undo'))}
      >
        Undo
      </OfferButton>
      <OfferButton
        variant="quiet"
        offer={`Remove “${name}” for good`}
        onClick={() => run(() => changeCapture(() => workspace.remove(id), 'Delete'))}
      >
        Delete for good
      </OfferButton>
      <Problem>{error}</Problem>
    </Strip>
  ));
}

/** Asks before a change of capture closes connections on which work is running. */
function LeavingWarning(): ReactElement | undefined {
  const question = useLeaveQuestion();
  if (!question) return undefined;
  const { running, label, answer } = question;
  return (
    <Strip isWarning>
      {counted(running, 'operation')} {running === 1 ? 'is' : 'are'} still running. Leaving this capture
      closes its connections.
      <OfferButton variant="danger" onClick={() => answer(true)}>
        {`${label} anyway`}
      </OfferButton>
      <OfferButton onClick={() => answer(false)}>Stay here</OfferButton>
    </Strip>
  );
}
