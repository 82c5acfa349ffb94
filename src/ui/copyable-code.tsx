import type { ReactElement } from 'react';
import { CopyButton } from './copy-button';
import styles from './copyable-code.module.css';

export function CopyableCode({ text }: { text: string }): ReactElement {
  return (
    <div className={styles.code}>
      <pre>{text}</pre>
      <CopyButton text={() => text} />
    </div>
  );
}
