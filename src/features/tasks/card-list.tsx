import { useVirtualizer } from '@tanstack/react-virtual';
import { useEffect, useEffectEvent, useImperativeHandle, useRef, type ReactElement, type Ref } from 'react';
import type { CardWindow } from '../../core/engine/operations';
import { useSelectedPlace } from '../../state/overview-queries';
import { Button } from '../../ui/button';
import { ErrorBoundary } from '../../ui/error-boundary';
import { Hint } from '../../ui/pane';
import { Card } from './card';
import styles from './tasks.module.css';

const FOLDED_HEIGHT = 62;
const OVERSCAN = 10;

export interface CardScroller {
  scrollToIndex(index: number, options?: { align: 'start' }): void;
}

interface CardListProps {
  ref: Ref<CardScroller>;
  window: CardWindow;
  /** Is told the index of the first card in view. */
  onScroll: (index: number) => void;
}

/** In its own place, so that the other cards keep their Cancel. */
const failedCard = ({ message }: Error, retry: () => void): ReactElement => (
  <Hint>
    This card could not be shown: {message}
    <Button onClick={retry}>Try again</Button>
  </Hint>
);

export function CardList({ ref, window: { counts, offset, cards }, onScroll }: CardListProps): ReactElement {
  const scroller = useRef<HTMLDivElement>(null);
  const { total } = counts;
  const list = useVirtualizer({
    count: total,
    getScrollElement: () => scroller.current,
    // Counted from the oldest, so that a card keeps its key as new ones come in above it.
    getItemKey: (index) => total - index,
    estimateSize: () => FOLDED_HEIGHT,
    overscan: OVERSCAN,
    paddingStart: 10,
    onChange: ({ range }) => onScroll(range?.startIndex ?? 0),
  });
  useImperativeHandle(ref, () => list, [list]);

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

  return (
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
                <ErrorBoundary fallback={failedCard}>
                  <Card card={card} isNewest={index === 0} isSelected={card.id === selected?.id} />
                </ErrorBoundary>
              </div>
            )
          );
        })}
      </div>
    </div>
  );
}
