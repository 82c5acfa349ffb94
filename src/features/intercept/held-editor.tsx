import { useEffect, useMemo, useRef, type ReactElement } from 'react';
import { parseJson } from '../../core/json/parse';
import { Button } from '../../ui/controls/button';
import { JsonEditor } from '../../ui/json-editor/json-editor';
import { SUBMIT_SHORTCUT, submitOnShortcut } from '../../ui/keyboard/conventions';
import type { Mode } from './draft';
import styles from './held.module.css';
import { SteadyButton } from '../../ui/controls/steady-button';

interface HeldEditorProps {
  mode: Mode;
  receiver: string;
  text: string;
  isChanged: boolean;
  onMode: (mode: Mode) => void;
  /** With nothing, it goes back to the text that it started from. */
  onChange: (text: string | undefined) => void;
  onSend: () => void;
}

const LABELS: Record<Mode, string> = { edit: 'Message', result: 'Result', error: 'Error' };

/** Writes what replaces a held message, or what answers it. */
export function HeldEditor({
  mode,
  receiver,
  text,
  isChanged,
  onMode,
  onChange,
  onSend,
}: HeldEditorProps): ReactElement {
  const parsed = useMemo(() => parseJson(text), [text]);
  const form = useRef<HTMLFormElement>(null);
  useEffect(() => {
    // An editor that a reload or a reconnection brings back must not take the focus from elsewhere.
    const article = form.current!.closest('article')!;
    if (!article.contains(document.activeElement)) return;
    article.scrollIntoView({ block: 'nearest' });
    form.current!.querySelector('textarea')?.focus();
  }, [mode]);

  return (
    // oxlint-disable-next-line jsx-a11y/no-noninteractive-element-interactions -- the shortcut bubbles up from the editor
    <form
      ref={form}
      className={styles.editor}
      onKeyDown={submitOnShortcut}
      onSubmit={(event) => (event.preventDefault(), onSend())}
    >
      <div className={styles.text}>
        <JsonEditor
          key={mode}
          label={`Held: ${LABELS[mode]}`}
          value={text}
          onChange={onChange}
          onSubmit={onSend}
        />
      </div>
      <div className={styles.aside}>
        {mode === 'edit' ? (
          <p>
            Forward, or {SUBMIT_SHORTCUT}, sends this text to {receiver} in place of the original.
          </p>
        ) : (
          <>
            <div role="group" aria-label="Answer" className={styles.kinds}>
              {(['result', 'error'] as const).map((kind) => (
                <Button key={kind} aria-pressed={kind === mode} onClick={() => onMode(kind)}>
                  {LABELS[kind]}
                </Button>
              ))}
              <SteadyButton variant="attention" title={SUBMIT_SHORTCUT} onPress={onSend}>
                Send
              </SteadyButton>
            </div>
            <p>You answer in place of {receiver}, which never sees the request.</p>
          </>
        )}
        <output className={styles.warning}>
          {!parsed.ok && `Not JSON: ${parsed.problem}. You can still send it.`}
        </output>
        {isChanged && <Button onClick={() => onChange(undefined)}>Discard changes</Button>}
      </div>
    </form>
  );
}
