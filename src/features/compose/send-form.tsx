import { clsx } from 'clsx';
import { useEffect, useRef, useState, type ReactElement, type ReactNode } from 'react';
import type { CatalogItem } from '../../core/model/catalog';
import { addRecent } from '../../state/drafts/recents';
import { useRunner } from '../../state/engine/use-runner';
import { expectCall, useIsComposing } from '../../state/load-ahead';
import { useView } from '../../state/view';
import { useCommandHandlers } from '../../ui/commands/registry';
import { OfferButton } from '../../ui/commands/offers';
import { Button } from '../../ui/controls/button';
import { SUBMIT_SHORTCUT, submitOnShortcut } from '../../ui/keyboard/conventions';
import { onDemand } from '../../ui/layout/on-demand';
import { Problem } from '../../ui/layout/pane';
import styles from './composer.module.css';
import { ItemHeading } from './item-view';
import type { Composed } from './masked-notice';
import { RunAgain } from './run-again';
import type { ComposedCall } from './saved-calls';
import { SavedInputs, type Inputs } from './saved-inputs';

/** It needs the masking rules, for which the first form does not wait. */
const MaskedNotice = onDemand(async () => (await import('./masked-notice')).MaskedNotice);

interface SendFormProps<T> {
  /** The heading, which names what Send will call. Without it, the children hold one. */
  title?: string;
  className?: string | undefined;
  effect?: CatalogItem['effect'];
  /** Absent where there is nothing to fill in. */
  inputs: Inputs<T> | undefined;
  /** What Save puts in the project. */
  call?: ComposedCall;
  composed: Composed;

  send: () => Promise<unknown>;
  /** Other ways to send the same values. */
  alternatives?: { label: string; send: () => Promise<unknown> }[] | undefined;
  onUse?: () => void;
  onSent?: () => void;
  /** Why it cannot be sent as it stands. */
  problem?: string | undefined;
  /** Opens input that is not valid JSON in raw mode, since a negative test may want to send it all the same. */
  openRaw?: (() => Promise<unknown>) | undefined;
  footnote?: ReactNode;
  /** Shown beside Send, in place of its shortcut. */
  tools?: ReactNode;
  children: ReactNode;
}

export const VIEW_COMMANDS = {
  Form: 'compose.form',
  JSON: 'compose.json',
  Schema: 'compose.schema',
  'Wire preview': 'compose.preview',
} as const;

/** The frame of every composer: its heading, its Send button, and the reason when it cannot send. */
export function SendForm<T>(props: SendFormProps<T>): ReactElement {
  const { title, effect, inputs, composed, problem, footnote, tools, className, children } = props;
  const { send, alternatives, openRaw, onUse, onSent } = props;
  const [wasInvalid, setWasInvalid] = useState(false);
  const { run, error } = useRunner();
  const form = useRef<HTMLFormElement>(null);
  // Submitting, as the Send button does, makes the browser check the fields first.
  useCommandHandlers({ 'compose.send': { run: () => form.current!.requestSubmit() } });
  useEffect(expectCall, []);
  const isComposing = useIsComposing();

  function dispatch(request: () => Promise<unknown>): void {
    onUse?.();
    if (problem) return;
    setWasInvalid(false);
    useView.setState({ isFollowing: true });
    run(() => request().then(() => inputs && addRecent(inputs.key, inputs.value)));
    onSent?.();
  }

  return (
    // oxlint-disable-next-line jsx-a11y/no-noninteractive-element-interactions -- keys bubble up from its fields
    <form
      ref={form}
      data-pane="composer"
      aria-label="Composer"
      className={clsx(styles.form, className)}
      onKeyDown={submitOnShortcut}
      onFocus={onUse}
      onInvalid={() => setWasInvalid(true)}
      onSubmit={(event) => {
        event.preventDefault();
        dispatch(send);
      }}
    >
      {title !== undefined && <ItemHeading name={title} effect={effect} />}
      {children}
      <footer className={styles.footer}>
        <Problem>{problem ?? error}</Problem>
        {footnote}
        {isComposing && !problem && !error && <MaskedNotice {...composed} />}
        <div className={styles.send}>
          <Button type="submit" variant="primary">
            Send
          </Button>
          {alternatives?.map((alternative) => (
            <OfferButton
              key={alternative.label}
              onClick={() => form.current!.reportValidity() && dispatch(alternative.send)}
            >
              {alternative.label}
            </OfferButton>
          ))}
          {openRaw && (problem || wasInvalid || error) ? (
            <OfferButton onClick={() => run(openRaw)}>Open in raw mode</OfferButton>
          ) : (
            (tools ?? (!alternatives?.length && <span>{SUBMIT_SHORTCUT}</span>))
          )}
          <SavedInputs inputs={inputs} call={props.call} />
        </div>
        <RunAgain />
      </footer>
    </form>
  );
}
