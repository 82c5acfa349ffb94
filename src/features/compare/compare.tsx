import type { ReactElement } from 'react';
import { useCompare } from '../../state/compare';
import { Catalogs } from './catalogs';
import styles from './compare.module.css';
import { Messages } from './messages';

export function Compare(): ReactElement | undefined {
  const compared = useCompare((state) => state.compared);
  if (!compared) return undefined;
  const { subject, a, b } = compared;
  return (
    <section aria-label="Compare" className={styles.compare}>
      {subject === 'messages' ? <Messages a={a!} pinned={b} /> : <Catalogs a={a} b={b} />}
    </section>
  );
}
