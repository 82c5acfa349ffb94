import { useRef, type ReactElement } from 'react';
import type { ConnectionView } from '../../core/engine/connections/view';
import type { Addressee } from '../../core/engine/conversations';
import { paramsOfMessage } from '../../core/formats/project/message';
import type { CatalogItem } from '../../core/model/catalog';
import { clip, oneLine } from '../../core/model/phrases';
import { addressedTask, withoutTask, type MessageDraft } from '../../core/net/client/message-draft';
import { UsageError } from '../../core/net/usage-error';
import {
  extrasAt,
  extrasKey,
  hasExtras,
  messageOf,
  NO_EXTRAS,
  textKey,
} from '../../state/compose/message-inputs';
import {
  contextOf,
  openConversation,
  useConversation,
  useConversationChoice,
  useSentMessages,
} from '../../state/conversation';
import { getDraft, useDraft } from '../../state/drafts/drafts';
import { keepReplaced } from '../../state/drafts/recents';
import { engine } from '../../state/engine/client';
import { useRunner } from '../../state/engine/use-runner';
import { selectOperation, showResult } from '../../state/view';
import { Suggestions } from '../../ui/controls/suggestions';
import { Tabs } from '../../ui/controls/tabs';
import { findPane } from '../../ui/keyboard/pane-focus';
import { MaximiseButton } from '../../ui/layout/maximise-button';
import { Problem } from '../../ui/layout/pane';
import { AddresseeChoices, AddresseeNotice, hasChoices, STALE, useAddressing } from './addressee';
import { MessageBox } from './message-box';
import { MessageOptions } from './message-options';
import { AddPart, filePart, MessageParts } from './message-parts';
import styles from './message.module.css';
import { SendForm, VIEW_COMMANDS } from './send-form';
import { WirePreview } from './wire-preview';

const VIEWS = ['Form', 'Wire preview'];

interface MessageComposerProps {
  connection: ConnectionView;
  skill: CatalogItem | undefined;
}

function placeholderFor(to: Addressee | undefined, name: string): string {
  if (!to) return `Message ${oneLine(name, 40)}…`;
  return to.question === undefined ? 'Tell the agent what to do differently…' : 'Your answer…';
}

/** Writes and sends a message in the open conversation with an A2A agent. */
export function MessageComposer({ connection, skill }: MessageComposerProps): ReactElement {
  const { id, place } = connection;
  const examples = skill?.examples ?? [];
  const box = useRef<HTMLTextAreaElement>(null);
  const [typed, setText] = useDraft<string | undefined>(textKey(place), undefined);
  const [extras, setExtras] = useDraft<MessageDraft>(extrasKey(place), NO_EXTRAS);
  const [view, setView] = useDraft('message view', 'Form');
  const choice = useConversationChoice(connection);
  const conversation = useConversation(id, choice);
  const addressing = useAddressing(connection, conversation, !!typed || extras.parts.length > 0);
  // A task id under Other params says where the message goes.
  const namesTask = addressedTask(extras) !== undefined;
  const to = namesTask ? undefined : addressing.to;
  // Until the user writes something, the box follows the selected skill. An example is no answer to a question.
  const text = typed ?? (to ? '' : (examples[0] ?? ''));
  const contextId = choice === undefined ? (conversation.data?.contextId ?? null) : contextOf(choice);
  const draft = { ...messageOf({ text, extras }), contextId };

  // Changes apply to the latest draft, since the user may keep typing while a file is read or a message is sent.
  const changeParts = (edit: (parts: MessageDraft['parts']) => MessageDraft['parts']): void =>
    setExtras({ ...extrasAt(place), parts: edit(extrasAt(place).parts) });

  const reading = useRunner();
  function attach(files: File[]): void {
    box.current?.focus();
    reading.run(async () => {
      const added = await Promise.all(files.map(filePart));
      changeParts((parts) => [...parts, ...added]);
    });
  }

  /** Puts an unsent message before whatever has been typed since. */
  function giveBack(): void {
    setText([text, getDraft(textKey(place))].filter(Boolean).join('\n'));
    changeParts((parts) => [...extras.parts, ...parts]);
    addressing.setPin({ ...addressing.pin, to });
  }

  async function send(): Promise<void> {
    if (addressing.isStale && !namesTask) throw new UsageError(`Nothing was sent. ${STALE}`);
    setText('');
    changeParts(() => []);
    addressing.setPin(undefined);
    box.current?.focus();
    const operation = await engine.message(id, draft, to).catch((refusal: unknown) => {
      giveBack();
      throw refusal;
    });
    // A task id applies to one message only.
    setExtras(withoutTask(extrasAt(place)));
    // The conversation of the newest task is this one, whichever context the agent gives it.
    if (!to && choice !== undefined) openConversation(connection, undefined);
    useSentMessages.setState((count) => count + 1, true);
    // Result must not come forward over a transcript that is being read.
    (findPane('conversation')?.closest('[inert]') === null ? selectOperation : showResult)(operation);
    void engine.didArrive(operation).then((didArrive) => didArrive || getDraft(textKey(place)) || giveBack());
  }

  function pickExample(example: string): void {
    if (text && !examples.includes(text)) keepReplaced(textKey(place), { text, extras }, undefined);
    setText(example);
    box.current!.focus();
  }

  const title = skill?.name ?? connection.name;
  const description = clip(skill?.description ?? '', 2000);
  return (
    <SendForm
      className={styles.form}
      composed={{ text, extras }}
      send={send}
      call={{ connection, method: 'message', params: () => paramsOfMessage(draft) }}
      footnote={<Problem>{reading.error}</Problem>}
      tools={<AddPart onAdd={(part) => changeParts((parts) => [...parts, part])} onFiles={attach} />}
      inputs={{
        key: textKey(place),
        value: { text, extras },
        isEdited: (text !== '' && !examples.includes(text)) || hasExtras(extras),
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
        className={styles.views}
        aside={
          <div className={styles.skill} title={description}>
            <h2>{oneLine(title)}</h2>
            <MaximiseButton pane="composer" />
            <p>{description}</p>
          </div>
        }
      >
        {view === 'Wire preview' && (
          <WirePreview of={[id, draft, to]} ask={() => engine.previewMessage(id, draft, to)} />
        )}
        {view === 'Form' && (
          <div className={styles.body}>
            <MessageBox
              ref={box}
              recents={textKey(place)}
              placeholder={placeholderFor(to, connection.name)}
              value={text}
              isExample={typed === undefined}
              onChange={setText}
              onFiles={attach}
            />
            {extras.parts.length > 0 && <MessageParts parts={extras.parts} onChange={changeParts} />}
            {!namesTask && hasChoices(addressing) ? (
              <AddresseeChoices addressing={addressing} onClick={() => box.current!.focus()} />
            ) : (
              <Suggestions
                label="Examples"
                values={examples.filter((example) => example !== text).slice(0, 20)}
                onPick={pickExample}
              />
            )}
            <MessageOptions draft={extras} context={contextId ?? undefined} onChange={setExtras} />
          </div>
        )}
      </Tabs>
      {!namesTask && <AddresseeNotice addressing={addressing} />}
    </SendForm>
  );
}
