import type { ReactElement, ReactNode, Ref } from 'react';
import { useCommand } from '../../state/use-command';
import { useView } from '../../state/view';
import { Button } from '../../ui/button';
import { Problem } from '../../ui/pane';
import { SUBMIT_SHORTCUT, submitOnShortcut } from '../../ui/submit-shortcut';
import styles from './composer.module.css';

interface SendFormProps {
  ref?: Ref<HTMLFormElement>;
  send: () => Promise<unknown>;
  /** Why it cannot be sent as it stands. */
  problem?: string | undefined;
  footnote?: ReactNode;
  children: ReactNode;
}

export function SendForm({ ref, send, problem, footnote, children }: SendFormProps): ReactElement {
  const { run, error } = useCommand();
  return (
    // oxlint-disable-next-line jsx-a11y/no-noninteractive-element-interactions -- keys bubble up from its fields
    <form
      ref={ref}
      aria-label="Composer"
      className={styles.form}
      onKeyDown={submitOnShortcut}
      onSubmit={(event) => {
        event.preventDefault();
        if (problem) return;
        useView.setState({ isFollowing: true });
        run(send);
      }}
    >
      {children}
      <div className={styles.footer}>
        <Problem>{problem ?? error}</Problem>
        {footnote}
        <div className={styles.send}>
          <Button type="submit" variant="primary">
            Send
          </Button>
          <span>{SUBMIT_SHORTCUT}</span>
        </div>
      </div>
    </form>
  );
}
