import { useVirtualizer, type VirtualItem } from '@tanstack/react-virtual';
import { useEffect, useEffectEvent, useRef, type RefObject } from 'react';
import type { CardWindow } from '../../core/engine/operations';

const FOLDED_HEIGHT = 62;
const OVERSCAN = 10;
/** How the user starts to scroll. */
const TAKING_OVER = ['wheel', 'pointerdown', 'keydown'];

export type ShowCard = (index: number, align?: 'start') => void;

interface CardScroll {
  height: number;
  slots: VirtualItem[];
  measure: (slot: HTMLElement | null) => void;
  show: ShowCard;
}

/** `onRange` is told the first and the last card in view. */
export function useCardScroll(
  scroller: RefObject<HTMLElement | null>,
  { counts: { total }, offset, cards }: CardWindow,
  onRange: (first: number, last: number) => void,
): CardScroll {
  const list = useVirtualizer({
    count: total,
    getScrollElement: () => scroller.current,
    // Counted from the oldest, so that a card keeps its key as new ones come in above it.
    getItemKey: (index) => total - index,
    estimateSize: () => FOLDED_HEIGHT,
    overscan: OVERSCAN,
    paddingStart: 10,
    onChange: ({ range }) => onRange(range?.startIndex ?? 0, range?.endIndex ?? 0),
  });
  const slots = list.getVirtualItems();
  const hasGaps = slots.some(({ index }) => !cards[index - offset]);

  // A jump rests on guessed heights until the cards around its target have come, so it is made again then.
  const pendingJump = useRef<Parameters<ShowCard>>(undefined);
  const isAwaitingCards = useRef(hasGaps);

  const show: ShowCard = (...jump) => {
    const [index, align = 'auto'] = jump;
    pendingJump.current = jump;
    list.scrollToIndex(index, {
      align,
      onSettled: () => {
        if (pendingJump.current === jump && !isAwaitingCards.current) pendingJump.current = undefined;
      },
    });
  };

  useEffect(() => {
    // A card that grows must push the others down, not itself out of sight.
    list.shouldAdjustScrollPositionOnItemSizeChange = () => false;
    const listening = new AbortController();
    const options = { passive: true, signal: listening.signal };
    for (const type of TAKING_OVER)
      scroller.current!.addEventListener(type, () => (pendingJump.current = undefined), options);
    return () => listening.abort();
  }, [list, scroller]);

  useEffect(() => {
    // A new card shifts every index.
    pendingJump.current = undefined;
    list.cancelScroll();
    // It is shown, unless the user is typing in another.
    if (!scroller.current!.querySelector(':is(input, textarea):focus'))
      scroller.current!.scrollTo({ top: 0 });
  }, [list, scroller, total]);

  const jumpAgain = useEffectEvent(() => pendingJump.current && show(...pendingJump.current));
  useEffect(() => {
    isAwaitingCards.current = hasGaps;
    if (!hasGaps) jumpAgain();
  }, [hasGaps]);

  return { height: list.getTotalSize(), slots, measure: list.measureElement, show };
}
