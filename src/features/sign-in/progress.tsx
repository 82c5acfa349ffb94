import { useEffect, type ReactElement } from 'react';
import type { SignInView } from '../../core/auth/sign-in-view';
import { engine } from '../../state/engine/client';
import { Button } from '../../ui/controls/button';
import { ExternalLink } from '../../ui/controls/external-link';
import { Remark } from '../../ui/controls/fields';
import styles from './sign-in.module.css';

let lastOpened: string | undefined;

/** The button that started the sign-in has gone, so this one takes the focus. */
const takeFocus = (button: HTMLButtonElement | null): void => button?.focus();

/** What a running sign-in is waiting for. */
export function SignInProgress({ view: { id, question } }: { view: SignInView }): ReactElement {
  const url = question?.type === 'visit' ? question.url : undefined;
  useEffect(() => {
    if (url && url !== lastOpened) open((lastOpened = url), '_blank', 'noopener,noreferrer');
  }, [url]);
  return (
    <div role="status" className={styles.column}>
      {!question && <p>Signing in…</p>}
      {question?.type === 'consent' && (
        <>
          <p>
            This server uses <strong>{question.origins.join(' and ')}</strong> to sign in.
          </p>
          <Remark>
            If you continue, Wirelens contacts it, opens its sign-in page, and gives it any client secret that
            you entered.
          </Remark>
        </>
      )}
      {url && (
        <>
          <p>Finish signing in at {new URL(url).host}, in the tab that has opened.</p>
          <Remark>
            If no tab opened, <ExternalLink url={url}>open the sign-in page</ExternalLink>.
          </Remark>
        </>
      )}
      <div className={styles.actions}>
        {question?.type === 'consent' && (
          <Button
            key={question.origins.join()}
            ref={takeFocus}
            variant="primary"
            onClick={() => void engine.consent(id)}
          >
            Continue
          </Button>
        )}
        <Button onClick={() => void engine.stopSignIn(id)}>Stop</Button>
      </div>
    </div>
  );
}
