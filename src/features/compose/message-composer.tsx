import type { ReactElement } from 'react';
import type { ConnectionView } from '../../core/engine/connection-view';
import type { CatalogItem } from '../../core/model/catalog';
import { textDraft } from '../../core/net/message-draft';
import { useDraft } from '../../state/drafts';
import { engine } from '../../state/engine';
import { Button } from '../../ui/button';
import styles from './composer.module.css';
import { Description } from './description';
import { SendForm } from './send-form';

interface MessageComposerProps {
  connection: ConnectionView;
  skill: CatalogItem | undefined;
}

export function MessageComposer({ connection, skill }: MessageComposerProps): ReactElement {
  const {
    id,
    notices: [notice],
  } = connection;
  const examples = skill?.examples ?? [];
  // Until the user writes something, the box follows the selected skill.
  const [text, setText] = useDraft(`${id}/message`, examples[0]);
  return (
    <SendForm send={() => engine.message(id, textDraft(text))}>
      <div className={styles.body}>
        {notice && (
          <div className={styles.notice}>
            <p>{notice.text}</p>
            {notice.choices.map((choice) => (
              <Button key={choice.label} onClick={() => void engine.choose(id, notice.id, choice.label)}>
                {choice.label}
              </Button>
            ))}
          </div>
        )}
        {skill && <Description item={skill} />}
        <label className={styles.message}>
          Message
          <textarea
            placeholder="What should the agent do?"
            value={text}
            onChange={(event) => setText(event.target.value)}
          />
        </label>
        {examples.length > 0 && (
          <ul aria-label="Examples" className={styles.examples}>
            {examples.map((example, index) => (
              <li key={index}>
                <button type="button" onClick={() => setText(example)}>
                  {example}
                </button>
              </li>
            ))}
          </ul>
        )}
      </div>
    </SendForm>
  );
}
