import { History, ListFilter, SquarePen } from 'lucide-react';
import { useEffect, useEffectEvent, type ReactElement } from 'react';
import { flushSync } from 'react-dom';
import type { ConnectionView } from '../../core/engine/connections/view';
import type { ConversationChoice } from '../../core/engine/conversations';
import { counted, joined, shortId } from '../../core/model/phrases';
import { showTab } from '../../state/compose/catalog-selection';
import {
  openConversation,
  useConversation,
  useConversationChoice,
  useWantedTurn,
} from '../../state/conversation';
import { engine } from '../../state/engine/client';
import { useEngine } from '../../state/engine/queries';
import { LIVE } from '../../state/engine/query-client';
import { useIsComposing } from '../../state/load-ahead';
import { useView } from '../../state/view';
import { CommandButton } from '../../ui/commands/command-button';
import { useCommandHandlers } from '../../ui/commands/registry';
import { Button } from '../../ui/controls/button';
import { Remark } from '../../ui/controls/fields';
import { Popover, useClosePopover } from '../../ui/controls/popover';
import { Badge } from '../../ui/format/badges';
import { dateTimeText } from '../../ui/format/units';
import { focusNeighbour } from '../../ui/keyboard/conventions';
import { focusPane } from '../../ui/keyboard/pane-focus';
import { onDemand } from '../../ui/layout/on-demand';
import { Pane } from '../../ui/layout/pane';
import styles from './conversation.module.css';

const EMPTY_FRAME = <div className={styles.frame} />;
const Transcript = onDemand(async () => (await import('./transcript')).Transcript, {
  placeholder: EMPTY_FRAME,
});

const MAX_LISTED = 500;

/** In Watch, the composer may be showing another connection or another method. */
function open(connection: ConnectionView, choice: ConversationChoice): void {
  flushSync(() => {
    openConversation(connection, choice);
    useView.setState({ connection: connection.id });
    showTab(connection.place, 'skills');
  });
}

/** One context of an agent, and the way to the others. */
export function Conversation({ connection }: { connection: ConnectionView }): ReactElement {
  const choice = useConversationChoice(connection);
  const { key, contextId, count = 0 } = useConversation(connection.id, choice).data ?? {};
  const filter = `context:${/\s/.test(contextId ?? '') ? `"${contextId}"` : contextId}`;
  const isFiltered = useView((view) => view.filter === filter);
  // The first message can be written while the transcript's code loads.
  const needsTranscript = useIsComposing() || count > 0;

  const openAt = useEffectEvent(async (operation: string) => {
    const other = await engine.choiceFor(connection.id, choice, operation);
    if (other !== null) openConversation(connection, other);
  });
  const wanted = useWantedTurn();
  useEffect(() => void (wanted && openAt(wanted)), [wanted]);

  useCommandHandlers({
    'conversation.new': {
      isDisabled: connection.isObserved,
      run: () => (open(connection, null), focusPane('composer')),
    },
    'conversation.filter': {
      isDisabled: contextId === undefined,
      run: () => useView.setState({ filter: isFiltered ? '' : filter }),
    },
  });

  return (
    <Pane
      name="conversation"
      title="Conversation"
      aside={
        <div className={styles.tools}>
          <code title={contextId && `Context ${contextId}`}>{shortId(contextId)}</code>
          <CommandButton
            command="conversation.filter"
            icon={ListFilter}
            variant="quiet"
            aria-pressed={isFiltered}
          />
          <Popover
            label="Contexts"
            command="conversation.list"
            align="end"
            trigger={
              <Button variant="quiet" disabled={count === 0}>
                <History size={13} />
                Contexts {count > 0 && count}
              </Button>
            }
          >
            <ContextList connection={connection} current={key} count={count} />
          </Popover>
          {!connection.isObserved && (
            <CommandButton command="conversation.new" variant="quiet">
              <SquarePen size={13} />
              <span>
                New<span className={styles.optional}> conversation</span>
              </span>
            </CommandButton>
          )}
        </div>
      }
    >
      {needsTranscript ? <Transcript key={key} connection={connection} choice={choice} /> : EMPTY_FRAME}
    </Pane>
  );
}

interface ContextListProps {
  connection: ConnectionView;
  current: string | undefined;
  count: number;
}

function ContextList({ connection, current, count }: ContextListProps): ReactElement {
  const close = useClosePopover();
  const listed = useEngine([LIVE, 'conversations', connection.id], () =>
    engine.conversations(connection.id, MAX_LISTED),
  );

  function pick(id: ConversationChoice): void {
    close();
    open(connection, id);
    // The popover first gives the focus back to where it was.
    if (!connection.isObserved) setTimeout(() => focusPane('composer'));
  }

  return (
    <>
      <ul className={styles.contexts}>
        {listed?.map(({ id, key, firstWords, turns, time, state }, index) => (
          <li key={key}>
            <button
              type="button"
              aria-current={key === current || undefined}
              // oxlint-disable-next-line jsx-a11y/no-autofocus -- the list arrives after its popover has opened
              autoFocus={current === undefined ? index === 0 : key === current}
              onKeyDown={focusNeighbour}
              onClick={() => pick(id)}
            >
              <strong>{firstWords}</strong>
              <Badge word={state} />
              <span>
                {joined(
                  counted(turns, 'turn'),
                  dateTimeText(time),
                  'contextId' in id ? shortId(id.contextId) : 'no context id',
                )}
              </span>
            </button>
          </li>
        ))}
      </ul>
      {count > MAX_LISTED && <Remark>{counted(count - MAX_LISTED, 'older context')} not listed.</Remark>}
      {!connection.isObserved && <Remark>Pick one to read it. Your next message continues it.</Remark>}
    </>
  );
}
