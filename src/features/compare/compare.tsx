import type { ReactElement } from 'react';
import { compareCatalogs, useCompare } from '../../state/compare';
import { Button } from '../../ui/controls/button';
import { Hint } from '../../ui/layout/pane';
import { Catalogs } from './catalogs';
import styles from './compare.module.css';
import { Messages } from './messages';

export function Compare(): ReactElement {
  const compared = useCompare((state) => state.compared);
  if (!compared)
    return (
      <Hint>
        Select a row and press Compare in its detail, or compare two catalogs.
        <Button onClick={compareCatalogs}>Pick two catalogs</Button>
      </Hint>
    );
  const { subject, a, b } = compared;
  return (
    <section aria-label="Compare" className={styles.compare}>
      {subject === 'messages' ? <Messages a={a!} pinned={b} /> : <Catalogs a={a} b={b} />}
    </section>
  );
}
