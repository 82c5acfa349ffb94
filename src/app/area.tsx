import type { ReactElement, ReactNode } from 'react';
import { Button } from '../ui/button';
import { ErrorBoundary } from '../ui/error-boundary';
import { Hint } from '../ui/pane';
import styles from './app.module.css';

/** A part of the screen whose failure leaves the others working. */
export function Area({
  className = styles.area,
  children,
}: {
  className?: string | undefined;
  children: ReactNode;
}): ReactElement {
  const fallback = (error: Error, retry: () => void): ReactElement => (
    <Hint>
      This pane could not be shown: {error.message}
      <Button onClick={retry}>Try again</Button>
    </Hint>
  );
  return (
    <div className={className}>
      <ErrorBoundary fallback={fallback}>{children}</ErrorBoundary>
    </div>
  );
}
