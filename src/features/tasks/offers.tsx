import type { ReactElement } from 'react';
import type { CardView } from '../../core/engine/operations';
import { engine } from '../../state/engine';
import { useCommand } from '../../state/use-command';
import { Button } from '../../ui/button';
import { Problem } from '../../ui/pane';
import styles from './controls.module.css';

/** Ways out of the trouble that an operation is in. */
export function Offers({ card: { id, offers } }: { card: CardView }): ReactElement {
  const { run, error } = useCommand();
  return (
    <div className={styles.fields}>
      {offers.map(({ label, effect }) => (
        <div key={label} className={styles.offer}>
          <Button onClick={() => run(() => engine.takeOffer(id, label))}>{label}</Button>
          {effect}
        </div>
      ))}
      <Problem>{error}</Problem>
    </div>
  );
}
