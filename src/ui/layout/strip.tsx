import type { ComponentProps, ReactElement } from 'react';
import styles from './strip.module.css';

/** A line across the page, for news that should not cover anything. */
export function Strip({
  isWarning,
  ...props
}: ComponentProps<'div'> & { isWarning?: boolean }): ReactElement {
  return <div role={isWarning ? 'alert' : 'status'} className={styles.strip} {...props} />;
}
