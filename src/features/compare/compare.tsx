import type { ReactElement } from 'react';
import { useCompare } from '../../state/compare';
import { CommandButton } from '../../ui/commands/command-button';
import { Hint } from '../../ui/layout/pane';
import { Catalogs } from './catalogs';
import styles from './compare.module.css';
import { Messages } from './messages';

/** The Compare tab: a diff of two messages or of two catalogs. */
export function Compare(): ReactElement {
  const compared = useCompare((state) => state.compared);
  if (!compared)
    return (
      <Hint>
        Select a row and press Compare in its detail, or compare two catalogs.
        <CommandButton command="compare.catalogs">Pick two catalogs</CommandButton>
      </Hint>
    );
  const { subject, a, b } = compared;
  return (
    <section aria-label="Compare" className={styles.compare}>
      {subject === 'messages' ? <Messages a={a!} pinned={b} /> : <Catalogs a={a} b={b} />}
    </section>
  );
}
