import type { ReactElement, ReactNode } from 'react';
import type { Outcome } from '../core/model/operations/action';
import type { State } from '../core/model/operations/states';
import styles from './badges.module.css';
import { seriesColour, toneOf } from './tone';

interface BadgeProps {
  word: State | Outcome;
  title?: string | undefined;
  children?: ReactNode;
}

export function Badge({ word, title, children }: BadgeProps): ReactElement {
  return (
    <span className={styles.badge} style={toneOf(word)} title={title}>
      {word}
      {children}
    </span>
  );
}

/** Stands for a connection, by a number as well as a colour. */
export function ConnectionMark({ ordinal, name }: { ordinal: number; name?: string }): ReactElement {
  return (
    <span
      aria-hidden
      className={styles.mark}
      style={{ background: seriesColour(ordinal) }}
      title={name}
      data-number={ordinal + 1}
    />
  );
}
