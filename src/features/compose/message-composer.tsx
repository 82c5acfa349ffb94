import { useMemo, type ReactElement } from 'react';
import { standInIn } from '../../core/capture/masking/find-stand-in';
import type { ConnectionView } from '../../core/engine/connections/view';
import type { CatalogItem } from '../../core/model/catalog';
import { joined, shortId } from '../../core/model/phrases';
import { addressedTask, withoutTask, type MessageDraft } from '../../core/net/client/message-draft';
import { extrasAt, extrasKey, messageOf, NO_EXTRAS, textKey } from '../../state/compose/message-inputs';
import { useCompanion } from '../../state/connections/companion';
import { useDraft } from '../../state/drafts/drafts';
import { engine } from '../../state/engine/client';
import { Checkbox, CodeArea, Remark, Select, TextArea } from '../../ui/controls/fields';
import { JsonArea } from '../../ui/controls/json-area';
import { Suggestions } from '../../ui/controls/suggestions';
import { Tabs } from '../../ui/controls/tabs';
import styles from './composer.module.css';
import { maskedExtra } from './masked-field';
import { MessageParts } from './message-parts';
import { Description, SendForm, VIEW_COMMANDS } from './send-form';
import { WirePreview } from './wire-preview';

const VIEWS = ['Form', 'Wire preview'];

interface MessageComposerProps {
  connection: ConnectionView;
  skill: CatalogItem | undefined;
}

/** Writes and sends a message to an A2A agent. */
export function MessageComposer({ connection, skill }: MessageComposerProps): ReactElement {
  const { id, place, contextId } = connection;
  const examples = skill?.examples ?? [];
  // Until the user writes something, the box follows the selected skill.
  const [text, setText] = useDraft(textKey(place), examples[0] ?? '');
  const [extras, setExtras] = useDraft<MessageDraft>(extrasKey(place), NO_EXTRAS);
  const [view, setView] = useDraft('message view', 'Form');
  const draft = messageOf({ text, extras });
  const maskedInExtras = useMemo(() => maskedExtra(extras), [extras]);
  // Changes apply to the latest draft, since the user may keep typing while a file is read or a message is sent.
  const change = (changes: (latest: MessageDraft) => Partial<MessageDraft>): void =>
    setExtras({ ...extrasAt(place), ...changes(extrasAt(place)) });

  async function send(): Promise<void> {
    await engine.message(id, draft);
    // The next message continues in the context that this one started.
    if (extras.contextId === null) change(() => ({ contextId: undefined }));
    // A task id applies to one message only.
    if (addressedTask(extras)) change(withoutTask);
  }

  return (
    <SendForm
      title={skill?.name ?? connection.name}
      maskedField={standInIn(text) ? 'Message' : maskedInExtras}
      send={send}
      inputs={{
        key: textKey(place),
        value: { text, extras },
        isEdited: (text !== '' && !examples.includes(text)) || extras !== NO_EXTRAS,
        describe: (kept) => kept.text,
        restore: (kept) => (setText(kept?.text), setExtras(kept?.extras)),
      }}
    >
      <Tabs
        label="View"
        tabs={VIEWS}
        value={view}
        onChange={setView}
        commands={VIEW_COMMANDS}
        className={styles.snug}
      >
        {view === 'Wire preview' && (
          <WirePreview of={[id, draft]} ask={() => engine.previewMessage(id, draft)} />
        )}
        {view === 'Form' && (
          <div className={styles.body}>
            {skill && <Description item={skill} />}
            <TextArea
              label="Message"
              className={styles.message}
              placeholder="What should the agent do?"
              value={text}
              onChange={setText}
            />
            <Suggestions
              label="Examples"
              values={examples.filter((example) => example !== text).slice(0, 20)}
              onPick={setText}
            />
            <MessageParts
              parts={extras.parts}
              onChange={(edit) => change(({ parts }) => ({ parts: edit(parts) }))}
            />
            <MessageOptions draft={extras} lastContext={contextId} onChange={setExtras} />
          </div>
        )}
      </Tabs>
    </SendForm>
  );
}

const MODES: [NonNullable<MessageDraft['mode']> | '', string][] = [
  ['', 'Automatic, from the agent card'],
  ['stream', 'Stream'],
  ['block', 'Wait for the result'],
  ['poll', 'Return at once, and poll'],
];

interface MessageOptionsProps {
  draft: MessageDraft;
  lastContext: string | undefined;
  onChange: (draft: MessageDraft) => void;
}

function MessageOptions({ draft, lastContext, onChange }: MessageOptionsProps): ReactElement {
  const { contextId, mode, metadata, wantsPush, otherParams } = draft;
  const edit = (changes: Partial<MessageDraft>): void => onChange({ ...draft, ...changes });
  const hasCompanion = useCompanion(({ phase }) => phase === 'paired');
  const context = contextId === undefined ? lastContext : contextId;
  const task = addressedTask(draft);
  return (
    <details className={styles.options}>
      <summary>
        {joined(
          context ? `Context ${shortId(context)}` : 'New context',
          task && `Task ${shortId(task)}`,
          mode,
          metadata && 'metadata',
          wantsPush && 'push',
          otherParams && 'other params',
          'more options',
        )}
      </summary>
      <div className={styles.stack}>
        <CodeArea
          label="Context id"
          disabled={contextId === null}
          placeholder={lastContext ? `the last one, ${shortId(lastContext)}` : 'the agent picks one'}
          value={contextId ?? ''}
          onChange={(id) => edit({ contextId: id.trim() || undefined })}
        />
        <Checkbox
          label="Start a new context"
          value={contextId === null}
          onChange={(isNew) => edit({ contextId: isNew ? null : undefined })}
        />
        <Select
          label="Mode"
          options={MODES}
          value={mode ?? ''}
          onChange={(next) => edit({ mode: next || undefined })}
        />
        <JsonArea
          label="Metadata"

          holds="optional object"
          placeholder="as JSON"
          value={metadata ?? ''}
          onChange={(json) => edit({ metadata: json || undefined })}
        />
        <JsonArea
          label="Other params"

          holds="optional object"
          placeholder={'{"message": {"taskId": "…"}}'}
          value={otherParams ?? ''}
          onChange={(json) => edit({ otherParams: json || undefined })}
        />
        <Checkbox
          label="Ask for push notifications"
          value={wantsPush === true}
          onChange={(isWanted) => edit({ wantsPush: isWanted })}
        />
        {wantsPush && !hasCompanion && (
          <Remark>Receiving push notifications needs the companion: run wirelens.</Remark>
        )}
      </div>
    </details>
  );
}
