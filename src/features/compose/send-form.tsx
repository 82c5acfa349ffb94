import { useState, type ReactElement, type ReactNode, type Ref } from 'react';
import { holdsStandIn } from '../../core/capture/masking/stand-ins';
import { remember } from '../../state/recents';
import { useCommand } from '../../state/use-command';
import { useView } from '../../state/view';
import { Button } from '../../ui/button';
import { Remark } from '../../ui/labelled';
import { Problem } from '../../ui/pane';
import { SUBMIT_SHORTCUT, submitOnShortcut } from '../../ui/submit-shortcut';
import styles from './composer.module.css';
import { SavedInputs, type Inputs } from './saved-inputs';

interface SendFormProps<T> {
  inputs: Inputs<T>;
  ref?: Ref<HTMLFormElement>;
  send: () => Promise<unknown>;
  /** Other ways to send the same values. */
  alternatives?: { label: string; send: () => Promise<unknown> }[] | undefined;
  onSent?: () => void;
  /** Why it cannot be sent as it stands. */
  problem?: string | undefined;
  /** Offered for input that is no JSON, which a negative test may want to send all the same. */
  openRaw?: () => Promise<unknown>;
  footnote?: ReactNode;
  children: ReactNode;
}

export function SendForm<T>(props: SendFormProps<T>): ReactElement {
  const { ref, inputs, send, alternatives, onSent, problem, openRaw, footnote, children } = props;
  const [wasHeldBack, setWasHeldBack] = useState(false);
  const { run, error } = useCommand();

  function dispatch(command: () => Promise<unknown>): void {
    if (problem) return;
    setWasHeldBack(false);
    useView.setState({ isFollowing: true });
    run(() => command().then(() => remember(inputs.key, inputs.value)));
    onSent?.();
  }

  return (
    // oxlint-disable-next-line jsx-a11y/no-noninteractive-element-interactions -- keys bubble up from its fields
    <form
      ref={ref}
      aria-label="Composer"
      className={styles.form}
      onKeyDown={submitOnShortcut}
      onInvalid={() => setWasHeldBack(true)}
      onSubmit={(event) => {
        event.preventDefault();
        dispatch(send);
      }}
    >
      {children}
      <div className={styles.footer}>
        <Problem>{problem ?? error}</Problem>
        {footnote}
        {holdsStandIn(inputs.describe(inputs.value)) && (
          <Remark>A secret here was kept as MASKED. Type it again.</Remark>
        )}
        <div className={styles.send}>
          <Button type="submit" variant="primary">
            Send
          </Button>
          {alternatives?.map((alternative) => (
            <Button
              key={alternative.label}
              onClick={({ currentTarget }) =>
                currentTarget.form?.reportValidity() && dispatch(alternative.send)
              }
            >
              {alternative.label}
            </Button>
          ))}
          {openRaw && (problem || wasHeldBack) ? (
            <Button onClick={() => run(openRaw)}>Open in raw mode</Button>
          ) : (
            !alternatives?.length && <span>{SUBMIT_SHORTCUT}</span>
          )}
          <SavedInputs inputs={inputs} />
        </div>
      </div>
    </form>
  );
}
