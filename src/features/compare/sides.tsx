import { X } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import { CommandButton } from '../../ui/commands/command-button';
import styles from './compare.module.css';

/** Names the two sides of a comparison, each above its half of the editor. */
export function Sides({ a, b }: { a: ReactNode; b: ReactNode }): ReactElement {
  return (
    <header className={styles.sides}>
      <div role="group" aria-label="A">
        <strong>− A</strong>
        {a}
      </div>
      <div role="group" aria-label="B">
        <strong>+ B</strong>
        {b}
        <CommandButton command="compare.stop" icon={X} variant="quiet" />
      </div>
    </header>
  );
}
