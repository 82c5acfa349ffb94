import type { ReactElement } from 'react';
import { LinkButton } from '../controls/button';
import styles from './stepped-in.module.css';

/** Says that what is shown is not the work of the client and the server alone. */
export function SteppedInLine({ text, onShow }: { text: string; onShow: () => void }): ReactElement {
  return (
    <p className={styles.line}>
      {text} <LinkButton onClick={onShow}>Show row</LinkButton>
    </p>
  );
}
