import { useEffect, useEffectEvent, useImperativeHandle, useRef, type ReactElement, type Ref } from 'react';
import type { CardWindow } from '../../core/engine/operations/index';
import { useSelectedPlace } from '../../state/engine/overview-queries';
import { useView } from '../../state/view';
import { Button } from '../../ui/controls/button';
import { ErrorBoundary } from '../../ui/layout/error-boundary';
import { Hint } from '../../ui/layout/pane';
import { Card } from './card';
import styles from './tasks.module.css';
import { useCardScroll, type ShowCard } from './use-card-scroll';

interface CardListProps {
  ref: Ref<ShowCard>;
  window: CardWindow;
  onRange: (first: number, last: number) => void;
}

/** Replaces only the card that failed, so that the others keep their Cancel button. */
const failedCard = ({ message }: Error, retry: () => void): ReactElement => (
  <Hint>
    This card could not be shown: {message}
    <Button onClick={retry}>Try again</Button>
  </Hint>
);

export function CardList({ ref, window, onRange }: CardListProps): ReactElement {
  const scroller = useRef<HTMLDivElement>(null);
  const { counts, offset, cards } = window;
  const { height, slots, measure, show } = useCardScroll(scroller, window, onRange);
  useImperativeHandle(ref, () => show);

  const place = useSelectedPlace();
  const selected = place?.operation;
  const revealed = useView((view) => view.revealed);
  const showSelected = useEffectEvent(() => {
    if (selected && place.row === useView.getState().selectedRow) show(counts.total - 1 - selected.index);
  });
  useEffect(() => showSelected(), [place?.row, revealed]);

  return (
    <div ref={scroller} className={styles.scroller} data-cards>
      <div className={styles.cards} style={{ height }}>
        {slots.map(({ key, index, start }) => {
          const card = cards[index - offset];
          return (
            card && (
              <div key={key} ref={measure} data-index={index} className={styles.slot} style={{ top: start }}>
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
