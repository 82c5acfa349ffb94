import { useEffect, type ReactElement } from 'react';
import { useActiveConnection } from '../../state/queries';
import { openSignIn, useSignInPanel } from '../../state/sign-in';
import { ErrorBoundary } from '../../ui/error-boundary';
import { onDemand } from '../../ui/on-demand';
import { Strip } from '../../ui/strip';

const SignInPanel = onDemand(async () => (await import('./sign-in-panel')).SignInPanel);

/** Shows the panel when the user asks for it, or the connection in use is refused. Showing it sends nothing. */
export function SignInSlot(): ReactElement | undefined {
  const { id, dismissedRow } = useSignInPanel();
  const { id: activeId, refusedRow } = useActiveConnection()?.signIn ?? {};
  const isRefused = refusedRow !== undefined && refusedRow !== dismissedRow;
  useEffect(() => {
    if (isRefused && id === undefined) openSignIn({ id: activeId! });
  }, [isRefused, id, activeId]);
  if (id === undefined) return undefined;
  return (
    <ErrorBoundary key={id} fallback={({ message }) => <Strip isWarning>Signing in failed: {message}</Strip>}>
      <SignInPanel id={id} />
    </ErrorBoundary>
  );
}
