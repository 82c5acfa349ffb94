import { useVirtualizer } from '@tanstack/react-virtual';
import { useEffect, useEffectEvent, useRef, useState, type ReactElement } from 'react';
import type { OperationCounts } from '../../core/engine/operations';
import { joined } from '../../core/model/phrases';
import { isDemoUrl } from '../../demo/addresses';
import { useSelectedPlace } from '../../state/overviews';
import { useCards, useConnections } from '../../state/queries';
import { Hint, Pane } from '../../ui/pane';
import { Card } from './card';
import styles from './tasks.module.css';
import { useTaskActions } from './use-task-actions';

const FOLDED_HEIGHT = 62;
/** Cards are asked for a page at a time, with a page to spare on either side. */
const PAGE = 20;

export function Tasks(): ReactElement {
  const scroller = useRef<HTMLDivElement>(null);
  const [page, setPage] = useState(0);
  const { counts, offset = 0, cards = [] } = useCards(Math.max(page - 1, 0) * PAGE, 3 * PAGE) ?? {};
  const total = counts?.total ?? 0;
  const isDemo = useConnections().some(({ address, phase }) => phase === 'connected' && isDemoUrl(address));
  const list = useVirtualizer({
    count: total,
    getScrollElement: () => scroller.current,
    // Counted from the oldest, so that a card keeps its key as new ones come in above it.
    getItemKey: (index) => total - index,
    estimateSize: () => FOLDED_HEIGHT,
    overscan: PAGE / 2,
    paddingStart: 10,
    onChange: ({ range }) => setPage(Math.floor((range?.startIndex ?? 0) / PAGE)),
  });

  useEffect(() => {
    // A card that grows must push the others down, not itself out of sight.
    list.shouldAdjustScrollPositionOnItemSizeChange = () => false;
    // A new card is shown, unless the user is typing in another.
    if (!scroller.current?.querySelector(':is(input, textarea):focus'))
      scroller.current?.scrollTo({ top: 0 });
  }, [list, total]);

  const selected = useSelectedPlace()?.operation;
  const showSelected = useEffectEvent(() => selected && list.scrollToIndex(total - 1 - selected.index));
  useEffect(() => showSelected(), [selected?.id]);
  useTaskActions((index) => list.scrollToIndex(index));

  const showWaiting = (): void => list.scrollToIndex(counts!.firstWaiting, { align: 'start' });
  return (
    <Pane title="Tasks" aside={counts && <Counts counts={counts} onShowWaiting={showWaiting} />}>
      {total === 0 && (
        <Hint>
          What you send gets a card here, with its state, its output and its controls.
          {isDemo && (
            <p>
              Send check_suppliers and cancel it, or hold_stock and approve it. Then pick pricing-agent above,
              and steer it while it negotiates.
            </p>
          )}
        </Hint>
      )}
      <div ref={scroller} className={styles.scroller}>
        <div className={styles.cards} style={{ height: list.getTotalSize() }}>
          {list.getVirtualItems().map(({ key, index, start }) => {
            const card = cards[index - offset];
            return (
              card && (
                <div
                  key={key}
                  ref={list.measureElement}
                  data-index={index}
                  className={styles.slot}
                  style={{ top: start }}
                >
                  <Card card={card} isNewest={index === 0} isSelected={card.id === selected?.id} />
                </div>
              )
            );
          })}
        </div>
      </div>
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
    <p>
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
