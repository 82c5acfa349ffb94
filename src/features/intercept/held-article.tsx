import { useQuery } from '@tanstack/react-query';
import { useRef, type KeyboardEvent, type ReactElement } from 'react';
import type { HeldView } from '../../core/engine/intercept/views';
import type { Release } from '../../core/intercept/api';
import { duration } from '../../core/model/phrases';
import { engine } from '../../state/engine/client';
import { useRunner } from '../../state/engine/use-runner';
import { CommandButton } from '../../ui/commands/command-button';
import { DEFINITIONS } from '../../ui/commands/definitions';
import { runCommand, useCommandHandlers } from '../../ui/commands/registry';
import { showStatus } from '../../ui/commands/status-message';
import { ConnectionMark } from '../../ui/format/badges';
import { capsOf } from '../../ui/keyboard/chords';
import { SCROLLABLE } from '../../ui/keyboard/conventions';
import { Problem } from '../../ui/layout/pane';
import { hasWriting, heldDraft, releaseOf, setHeldDraft, type HeldDraft, type Mode } from './draft';
import { HeldEditor } from './held-editor';
import styles from './held.module.css';
import { SteadyButton } from '../../ui/controls/steady-button';

interface HeldArticleProps {
  message: HeldView;
  now: number;
  draft: HeldDraft | undefined;
  isCurrent: boolean;
  onChoose: () => void;
  /** Called as a decision leaves, and again with nothing if it is refused. */
  onDecide: (outcome: string | undefined) => void;
}

const waitText = (milliseconds: number): string =>
  milliseconds < 60_000 ? `${Math.floor(Math.max(milliseconds, 0) / 1000)} s` : duration(milliseconds);

export function HeldArticle({
  message,
  now,
  draft,
  isCurrent,
  onChoose,
  onDecide,
}: HeldArticleProps): ReactElement {
  const { id, dir, label, summary, whole, reason, since, caller, server, ordinal, isRequest } = message;
  const [sender, receiver] = dir === 'out' ? [caller, server] : [server, caller];
  const { open, texts = {} } = draft ?? {};
  const isReplying = open === 'result' || open === 'error';
  const { run, error } = useRunner();
  const article = useRef<HTMLElement>(null);
  const isDeciding = useRef(false);
  const starts = useQuery({
    queryKey: ['held starts', id, ordinal],
    queryFn: () => engine.heldStarts(id),
    enabled: open !== undefined,
  });

  async function decide(how: Release, outcome: string): Promise<void> {
    if (isDeciding.current) return;
    isDeciding.current = true;
    onDecide(outcome);
    const written = heldDraft(id);
    if (written) setHeldDraft(id, { ...written, isDecided: true });
    try {
      await engine.release(id, how);
      setHeldDraft(id, undefined);
    } catch (refusal) {
      isDeciding.current = false;
      onDecide(undefined);
      setHeldDraft(id, written);
      // If another page was first, this article has gone and cannot say so.
      showStatus((refusal as Error).message);
      throw refusal;
    }
  }

  async function send(mode: Mode): Promise<void> {
    const startTexts = starts.data ?? (await engine.heldStarts(id));
    const how = releaseOf(mode, heldDraft(id)?.texts[mode] ?? startTexts[mode], startTexts);
    await decide(
      how,
      how === 'forward' ? 'Forwarded' : mode === 'edit' ? 'Forwarded with your edit' : 'Answered',
    );
  }

  function show(mode: Mode | undefined): void {
    // The editor takes the focus only from within its article.
    article.current!.focus({ preventScroll: true });
    const changed = { label, texts, open: mode };
    setHeldDraft(id, mode || hasWriting(changed) ? changed : undefined);
  }

  useCommandHandlers(
    {
      'held.forward': { run: () => (open === 'edit' ? send(open) : decide('forward', 'Forwarded')) },
      'held.edit': { run: () => show(open === 'edit' ? undefined : 'edit') },
      'held.reply': {
        isDisabled: !isRequest,
        run: () => show(isReplying ? undefined : texts.error && !texts.result ? 'error' : 'result'),
      },
      'held.drop': { run: () => decide('drop', 'Dropped') },
    },
    id,
  );

  const decision = (command: 'held.forward' | 'held.drop'): { title: string; onPress: () => void } => ({
    title: `${DEFINITIONS[command].title} (${capsOf(DEFINITIONS[command].keys)})`,
    onPress: () => run(() => runCommand(command, 'button', id)),
  });

  function onKeyDown(event: KeyboardEvent<HTMLElement>): void {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step || event.target !== article.current) return;
    event.preventDefault();
    const all = [...article.current.closest('section')!.querySelectorAll('article')];
    all[all.indexOf(article.current) + step]?.focus();
  }

  return (
    // oxlint-disable-next-line jsx-a11y/no-noninteractive-element-interactions -- the arrow keys move between messages
    <article
      ref={article}
      aria-label={label}
      aria-current={isCurrent || undefined}
      data-held={id}
      tabIndex={-1}
      className={styles.article}
      onFocus={onChoose}
      onKeyDown={onKeyDown}
    >
      <div className={styles.message}>
        <div>
          <h3 title={label}>{label}</h3>
          {!whole && <code>{summary}</code>}
        </div>
        {whole && <pre {...SCROLLABLE}>{whole}</pre>}
        <p>
          {ordinal !== undefined && <ConnectionMark ordinal={ordinal} name={server} />}
          <span>
            <b>{sender}</b> → <b>{receiver}</b> · {reason}
          </span>
        </p>
      </div>
      <div className={styles.buttons}>
        <time title="How long it has waited">{waitText(now - since)}</time>
        <SteadyButton variant={isReplying ? 'plain' : 'attention'} {...decision('held.forward')}>
          Forward
        </SteadyButton>
        <CommandButton command="held.edit" target={id} aria-expanded={open === 'edit'}>
          Edit
        </CommandButton>
        <CommandButton
          command="held.reply"
          target={id}
          aria-expanded={isReplying}
          {...(!isRequest && { title: 'Only a request can be answered. Edit replaces this message.' })}
        >
          Reply
        </CommandButton>
        <SteadyButton variant="danger" {...decision('held.drop')}>
          Drop
        </SteadyButton>
      </div>
      {open && starts.data && (
        <HeldEditor
          mode={open}
          receiver={receiver}
          text={texts[open] ?? starts.data[open]}
          isChanged={texts[open] !== undefined}
          onMode={show}
          onChange={(text) => {
            const { [open]: _replaced, ...others } = texts;
            setHeldDraft(id, {
              label,
              open,
              texts: text === undefined ? others : { ...others, [open]: text },
            });
          }}
          onSend={() => run(() => send(open))}
        />
      )}
      {open !== 'edit' && texts.edit !== undefined && (
        <p className={styles.warning}>Your edit is kept. While it is closed, Forward sends the original.</p>
      )}
      <Problem>{error ?? starts.error?.message}</Problem>
    </article>
  );
}
