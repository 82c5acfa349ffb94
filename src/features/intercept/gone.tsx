import { Fragment, type ReactElement } from 'react';
import { Button } from '../../ui/controls/button';
import { CopyButton } from '../../ui/controls/copy-button';
import { SCROLLABLE } from '../../ui/keyboard/conventions';
import { hasWriting, setHeldDraft, type HeldDraft } from './draft';
import styles from './held.module.css';

interface GoneProps {
  id: string;
  label: string;
  outcome?: string | undefined;
  draft: HeldDraft | undefined;
}

/** What is left of a message that is no longer held: its place, and whatever the user wrote and did not send. */
export function Gone({ id, label, outcome, draft }: GoneProps): ReactElement {
  const hasDraft = !outcome && hasWriting(draft);
  return (
    <div className={styles.gone}>
      <output>
        <code>{label}</code>{' '}
        {outcome ?? 'No longer held: its sender gave up, its tap left, or it was decided elsewhere.'}
        {hasDraft && ' Your text was not sent.'}
      </output>
      {hasDraft && (
        <>
          <Button onClick={() => setHeldDraft(id, undefined)}>Discard</Button>
          {Object.entries(draft.texts).map(([mode, text]) => (
            <Fragment key={mode}>
              <pre {...SCROLLABLE}>{text}</pre>
              <CopyButton text={() => text} />
            </Fragment>
          ))}
        </>
      )}
    </div>
  );
}
