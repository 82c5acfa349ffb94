import { clsx } from 'clsx';
import { CircleAlert, TriangleAlert, X } from 'lucide-react';
import { useEffect, useId, useRef, type ReactElement, type ReactNode } from 'react';
import type { Diagnosis } from '../../core/capture/records';
import { retry } from '../../state/connections/connect';
import { connectNamed } from '../../state/connections/join-companion';
import { openSignIn } from '../../state/connections/sign-in';
import { useScratch } from '../../state/drafts/drafts';
import { engine } from '../../state/engine/client';
import { useActiveConnection, useEngine } from '../../state/engine/queries';
import { LIVE } from '../../state/engine/query-client';
import { useRunner } from '../../state/engine/use-runner';
import { revealRow, useView } from '../../state/view';
import { Button } from '../../ui/controls/button';
import { CopyableCode } from '../../ui/controls/copy-button';
import { Facts } from '../../ui/format/facts';
import { SCROLLABLE } from '../../ui/keyboard/conventions';
import styles from './diagnosis-banner.module.css';
import { dismissFailure, useRecovery } from './use-recovery';

/** Why connecting failed, or else what is wrong with the connection in use. */
export function DiagnosisBanner(): ReactElement | undefined {
  const failure = useView((view) => view.failure);
  const failedTarget = useView((view) => view.failedTarget);
  const failedServers = useView((view) => view.failedServers);
  const connection = useActiveConnection();
  const [dismissed, dismiss] = useScratch(`${connection?.id} dismissed warning`, '');
  const { run } = useRunner();
  useRecovery();
  if (failure) {
    const way = failedTarget && failure.retry;
    // What the companion named is not in the address box, to be connected to again.
    const named = !way && failedServers.some(([, failed]) => failed.failure === failure) && failedTarget;
    const signIn = failure.signIn && {
      ...failure.signIn,
      ...(named && { again: () => connectNamed(named) }),
    };
    return (
      <Banner diagnosis={failure} onDismiss={dismissFailure}>
        <UntilNextCall key={failure.title} />
        {signIn && (
          <div className={styles.buttons}>
            <Button
              variant="primary"
              onClick={() => (dismissFailure(), openSignIn({ ...signIn, startsAtOnce: true }))}
            >
              Sign in
            </Button>
            <Button onClick={() => (dismissFailure(), openSignIn(signIn))}>Sign-in options</Button>
          </div>
        )}
        {named && !signIn && (
          <Button variant="primary" onClick={() => run(() => connectNamed(named))}>
            {named.address.startsWith('stdio:') ? 'Restart' : 'Try again'}
          </Button>
        )}
        {way && (
          <Button variant="primary" onClick={() => run(() => retry(failedTarget, way))}>
            {way.label}
          </Button>
        )}
      </Banner>
    );
  }
  const diagnosis = connection?.diagnosis;
  if (!diagnosis) return undefined;
  if (connection.phase === 'connected') {
    // A refusal has a panel of its own.
    return diagnosis.title === dismissed || connection.signIn?.refusedRow !== undefined ? undefined : (
      <Banner diagnosis={diagnosis} isWarning onDismiss={() => dismiss(diagnosis.title)} />
    );
  }
  return (
    <Banner diagnosis={diagnosis}>
      <Button
        variant="primary"
        disabled={connection.phase === 'reconnecting'}
        onClick={() => run(() => engine.reconnect(connection.id))}
      >
        {connection.identity?.transport === 'stdio' ? 'Restart' : 'Reconnect'}
      </Button>
    </Banner>
  );
}

/** A user who goes on with another connection is done with the failure. */
function UntilNextCall(): undefined {
  const calls = useEngine([LIVE, 'own calls', useId()], async () => (await engine.cards(0, 0)).counts.own);
  const first = useRef<number>(undefined);
  useEffect(() => {
    first.current ??= calls;
    if (calls !== undefined && calls > first.current!) dismissFailure();
  }, [calls]);
}

interface BannerProps {
  diagnosis: Diagnosis;
  isWarning?: boolean;
  onDismiss?: () => void;
  /** The button that takes the next action. */
  children?: ReactNode;
}

function Banner({ diagnosis, isWarning, onDismiss, children }: BannerProps): ReactElement {
  const { title, step, status, body, cause, action, fix, row } = diagnosis;
  const Icon = isWarning ? TriangleAlert : CircleAlert;
  return (
    <div role="alert" className={clsx(styles.banner, isWarning && styles.warning)}>
      <Icon size={16} className={styles.icon} />
      <div className={styles.advice}>
        <h2>{title}</h2>
        <p>{cause}</p>
        <p className={styles.action}>{action}</p>
        {fix && <CopyableCode text={fix} />}
        {children}
      </div>
      <div className={styles.evidence}>
        <Facts
          facts={[
            ['Step', step],
            ['Status', status],
            [
              'Body',
              body && (
                <pre key="body" {...SCROLLABLE}>
                  {body}
                </pre>
              ),
            ],
          ]}
        />
        {row !== undefined && <Button onClick={() => revealRow(row)}>Show the row</Button>}
      </div>
      {onDismiss && (
        <Button variant="quiet" aria-label="Dismiss" onClick={onDismiss}>
          <X size={14} />
        </Button>
      )}
    </div>
  );
}
