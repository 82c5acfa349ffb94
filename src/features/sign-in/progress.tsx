import { Circle, CircleCheck, CircleDot, CircleMinus, CircleX } from 'lucide-react';
import { useEffect, type ReactElement } from 'react';
import type { Step } from '../../core/auth/oauth/state';
import type { SignInView } from '../../core/auth/sign-in-view';
import { engine } from '../../state/engine/client';
import { showRow } from '../../state/view';
import { Button } from '../../ui/controls/button';
import { CopyableCode } from '../../ui/controls/copy-button';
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
            If you continue, Wirelens contacts that address, opens its sign-in page, and gives it any client
            secret that you entered.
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

const MARKS = {
  ahead: [Circle, 'not reached'],
  running: [CircleDot, 'under way'],
  done: [CircleCheck, 'done'],
  skipped: [CircleMinus, 'skipped'],
  failed: [CircleX, 'failed'],
} as const;

export function Checklist({ steps }: { steps: Step[] }): ReactElement {
  return (
    <ol aria-label="Sign-in steps" className={styles.checklist}>
      {steps.map(({ name, state, text, fix, row }) => {
        const [Icon, label] = MARKS[state];
        return (
          <li key={name} data-state={state}>
            <Icon size={14} role="img" aria-label={label} />
            {row === undefined ? (
              <span>{name}</span>
            ) : (
              <button type="button" title="Show the row" onClick={() => showRow(row)}>
                {name}
              </button>
            )}
            <div role={state === 'failed' ? 'alert' : undefined}>
              <p title={text}>{text}</p>
              {fix && <CopyableCode text={fix} />}
            </div>
          </li>
        );
      })}
    </ol>
  );
}
