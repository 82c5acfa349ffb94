import { useCallback, useRef, useState, type ReactElement } from 'react';
import type { OperationCounts } from '../../core/engine/operations';
import { isUnfinished } from '../../core/model/operations/states';
import { joined } from '../../core/model/phrases';
import { isDemoUrl } from '../../demo/addresses';
import { engine } from '../../state/engine/client';
import { useConnections, useEngine } from '../../state/engine/queries';
import { LIVE } from '../../state/engine/query-client';
import { whenComposing } from '../../state/load-ahead';
import { onDemand } from '../../ui/layout/on-demand';
import { Hint, Pane } from '../../ui/layout/pane';
import type { ShowCard } from './card-list';
import styles from './tasks.module.css';
import { useTaskCommands } from './use-task-commands';

const CardList = onDemand(async () => (await import('./card-list')).CardList, { preloadWhen: whenComposing });
const DemoHint = onDemand(async () => (await import('./demo-hint')).DemoHint);

/** Cards are asked for a page at a time, with a page to spare on either side. */
const PAGE = 20;

/** The Tasks pane: a card for each operation, newest first. */
export function Tasks(): ReactElement {
  const showCard = useRef<ShowCard>(null);
  // The list's code loads on demand, and the counts must not tell of cards that are not there yet.
  const [hasList, setHasList] = useState(false);
  const attachList = useCallback((show: ShowCard | null) => {
    showCard.current = show;
    setHasList(show !== null);
  }, []);
  const [firstPage, setFirstPage] = useState(0);
  const [lastPage, setLastPage] = useState(0);
  const [offset, limit] = [Math.max(firstPage - 1, 0) * PAGE, (lastPage - firstPage + 3) * PAGE];
  const window = useEngine(
    [LIVE, 'cards', offset, limit],
    () => engine.cards(offset, limit),
    ({ cards }) => cards.some(({ state, isLive }) => isLive && isUnfinished(state)),
  );
  const counts = window?.counts;
  const total = counts?.total ?? 0;
  const isDemo = useConnections().some(({ address, phase }) => phase === 'connected' && isDemoUrl(address));
  useTaskCommands((index) => showCard.current?.(index));

  function askFor(first: number, last: number): void {
    setFirstPage(Math.floor(first / PAGE));
    setLastPage(Math.floor(last / PAGE));
  }

  const showWaiting = (): void => showCard.current?.(counts!.firstWaiting, 'start');
  return (
    <Pane
      name="tasks"
      title="Tasks"
      aside={counts && (hasList || total === 0) && <Counts counts={counts} onShowWaiting={showWaiting} />}
    >
      {total === 0 && (
        <Hint>
          What you send gets a card here, with its state, its output and its controls.
          {isDemo && <DemoHint />}
        </Hint>
      )}
      {window && total > 0 && <CardList ref={attachList} window={window} onRange={askFor} />}
    </Pane>
  );
}

function Counts({
  counts,
  onShowWaiting,
}: {
  counts: OperationCounts;
  onShowWaiting: () => void;
}): ReactElement {
  const { total, waiting, active } = counts;
  const ended = total - waiting - active;
  const rest = joined(active > 0 && `${active} working`, ended > 0 && `${ended} ended`);
  return (
    <p className="one-line">
      {waiting > 0 && (
        <button type="button" className={styles.waiting} onClick={onShowWaiting}>
          {waiting} {waiting === 1 ? 'needs' : 'need'} you
        </button>
      )}
      {waiting > 0 && rest && ' · '}
      <span aria-live="polite">{rest}</span>
    </p>
  );
}
