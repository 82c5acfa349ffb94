import { useVirtualizer, type VirtualItem } from '@tanstack/react-virtual';
import { useEffect, useEffectEvent, useRef, useState, type RefObject } from 'react';
import type { CardWindow } from '../../core/engine/operations/index';

const FOLDED_HEIGHT = 62;
const PADDING = 10;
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
  { counts: { total, own }, offset, cards }: CardWindow,
  onRange: (first: number, last: number) => void,
): CardScroll {
  const [isScrolled, setIsScrolled] = useState(false);
  const list = useVirtualizer({
    count: total,
    getScrollElement: () => scroller.current,
    // Counted from the oldest, so that a card keeps its key as new ones come in above it.
    getItemKey: (index) => total - index,
    estimateSize: () => FOLDED_HEIGHT,
    overscan: OVERSCAN,
    paddingStart: PADDING,
    scrollPaddingStart: PADDING,
    // This keeps the cards in view where they are as new ones come. It would also stick to the end, but for the threshold.
    anchorTo: isScrolled ? 'end' : 'start',
    scrollEndThreshold: -1,
    onChange: ({ range, scrollOffset }) => {
      setIsScrolled(Boolean(scrollOffset));
      onRange(range?.startIndex ?? 0, range?.endIndex ?? 0);
    },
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
    // A card that grows in view pushes the others down, not itself out of sight. One above the view moves nothing.
    list.shouldAdjustScrollPositionOnItemSizeChange = ({ end }) => end <= (list.scrollOffset ?? 0);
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
  }, [list, total]);

  useEffect(() => {
    // One that the user sent is shown, unless they are typing in another. Scrolling costs a layout, even in place.
    if (list.scrollOffset && !scroller.current!.querySelector(':is(input, textarea):focus'))
      list.scrollToOffset(0);
  }, [list, scroller, own]);

  const jumpAgain = useEffectEvent(() => pendingJump.current && show(...pendingJump.current));
  useEffect(() => {
    isAwaitingCards.current = hasGaps;
    if (!hasGaps) jumpAgain();
  }, [hasGaps]);

  return { height: list.getTotalSize(), slots, measure: list.measureElement, show };
}
