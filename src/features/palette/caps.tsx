import type { ReactElement } from 'react';
import { capsOf } from '../../ui/chords';
import styles from './palette.module.css';

export function Caps({ keys }: { keys: string }): ReactElement {
  return <kbd className={styles.caps}>{capsOf(keys)}</kbd>;
}
