import type { ReactElement } from 'react';
import { capsOf } from '../../ui/keyboard/chords';
import styles from './palette.module.css';

export function Caps({ keys }: { keys: string }): ReactElement {
  return <kbd className={styles.caps}>{capsOf(keys)}</kbd>;
}
