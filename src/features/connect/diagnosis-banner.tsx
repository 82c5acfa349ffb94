import { clsx } from 'clsx';
import { CircleAlert, TriangleAlert, X } from 'lucide-react';
import type { ReactElement } from 'react';
import type { Diagnosis } from '../../core/capture/records';
import { useDraft } from '../../state/drafts';
import { useActiveConnection } from '../../state/queries';
import { revealRow, useView } from '../../state/view';
import { Button } from '../../ui/button';
import { CopyButton } from '../../ui/copy-button';
import { Facts } from '../../ui/facts';
import styles from './diagnosis-banner.module.css';

/** Why connecting failed, or else what is wrong with the connection in use. */
export function DiagnosisBanner(): ReactElement | undefined {
  const failure = useView((view) => view.failure);
  const connection = useActiveConnection();
  const [dismissed, dismiss] = useDraft(`${connection?.id}/dismissed warning`);
  const warning = connection?.diagnosis;
  if (failure)
    return <Banner diagnosis={failure} onDismiss={() => useView.setState({ failure: undefined })} />;
  if (!warning || warning.title === dismissed) return undefined;
  return <Banner diagnosis={warning} isWarning onDismiss={() => dismiss(warning.title)} />;
}

interface BannerProps {
  diagnosis: Diagnosis;
  isWarning?: boolean;
  onDismiss: () => void;
}

function Banner({ diagnosis, isWarning, onDismiss }: BannerProps): ReactElement {
  const { title, step, status, body, cause, action, fix, row } = diagnosis;
  const Icon = isWarning ? TriangleAlert : CircleAlert;
  return (
    <div role="alert" className={clsx(styles.banner, isWarning && styles.warning)}>
      <Icon size={16} className={styles.icon} />
      <div className={styles.advice}>
        <h2>{title}</h2>
        <p>{cause}</p>
        <p className={styles.action}>{action}</p>
        {fix && (
          <div className={styles.fix}>
            <pre>{fix}</pre>
            <CopyButton text={() => fix} />
          </div>
        )}
      </div>
      <div className={styles.evidence}>
        <Facts
          facts={[
            ['Step', step],
            ['Status', status],
            ['Body', body && <pre key="body">{body}</pre>],
          ]}
        />
        {row !== undefined && <Button onClick={() => revealRow(row)}>Show the row</Button>}
      </div>
      <Button variant="quiet" aria-label="Dismiss" onClick={onDismiss}>
        <X size={14} />
      </Button>
    </div>
  );
}
