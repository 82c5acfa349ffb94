import type { ReactElement } from 'react';
import type { TreePath } from '../../../core/json/tree';
import { counted } from '../../../core/model/phrases';
import { selectOperation } from '../../../state/view';
import { LinkButton } from '../../../ui/controls/button';
import { secondsText } from '../../../ui/format/units';
import { SCROLLABLE } from '../../../ui/keyboard/conventions';
import { Hint } from '../../../ui/layout/pane';
import styles from './changes.module.css';
import { ChangeList } from './lists';
import { useChanges } from './use-changes';

export interface ChangesProps {
  operation: string;
  /** Shows a place in the result's tree. */
  onReveal: (path: TreePath) => void;
}

const NOTHING_TO_COMPARE = {
  unfinished: 'Once this has ended, it is compared with the last run of the same call.',
  canceled: 'A run that was cancelled is not compared.',
  first: 'No earlier run is known to have the same arguments. Send this call again to see what changes.',
};

/** The Changes tab. */
export function Changes({ operation, onReveal }: ChangesProps): ReactElement {
  const { baseline, run } = useChanges(operation);
  if (baseline && baseline.status !== 'found') return <Hint>{NOTHING_TO_COMPARE[baseline.status]}</Hint>;
  if (!baseline || !run) return <Hint>Comparing…</Hint>;
  const { changes, respelling, hasMaskedValues } = run;
  return (
    <div className={styles.changes} {...SCROLLABLE}>
      <p className={styles.caption}>
        {changes.count > 0 ? counted(changes.count, 'change') : 'No changes'} since{' '}
        <LinkButton title="Show that run’s result" onClick={() => selectOperation(baseline.operation)}>
          the run at {secondsText(baseline.at)} s
        </LinkButton>
        .{respelling && ` Not counted: ${respelling}.`}
        {hasMaskedValues && ' Masked values cannot be compared.'}
      </p>
      {changes.count > 0 && (
        <ChangeList key={baseline.version} list={changes} onReveal={({ path }) => onReveal(path!)} />
      )}
    </div>
  );
}
