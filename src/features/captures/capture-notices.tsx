import { X } from 'lucide-react';
import type { ReactElement } from 'react';
import { useWorkspace } from '../../state/captures';
import { useScratch } from '../../state/drafts';
import { workspace } from '../../state/engine';
import { Button } from '../../ui/button';
import { Strip } from '../../ui/strip';
import styles from './captures.module.css';
import { DeletedCaptures } from './deleted-captures';
import { LeavingWarning } from './leaving-warning';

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
          {problem}, so this capture is not being kept. Everything else goes on. Export it before you close
          the tab{problem.endsWith('full') && ', or delete older captures'}.{dismissal(problem)}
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
