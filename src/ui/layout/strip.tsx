import type { ComponentProps, ReactElement } from 'react';
import styles from './strip.module.css';

/** A notice across the top of the page, which covers nothing. */
export function Strip({
  isWarning,
  ...props
}: ComponentProps<'div'> & { isWarning?: boolean }): ReactElement {
  return <div role={isWarning ? 'alert' : 'status'} className={styles.strip} {...props} />;
}
