import type { ReactElement } from 'react';
import { capsOf } from './chords';
import styles from './key-caps.module.css';

export function KeyCaps({ keys }: { keys: string }): ReactElement {
  return <kbd className={styles.caps}>{capsOf(keys)}</kbd>;
}
