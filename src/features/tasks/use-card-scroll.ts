import { useVirtualizer, type VirtualItem } from '@tanstack/react-virtual';
import { useEffect, useEffectEvent, useRef, useState, type RefObject } from 'react';
import type { CardWindow } from '../../core/engine/operations/index';

const FOLDED_HEIGHT = 62;
const PADDING = 10;
const OVERSCAN = 10;
/** The events with which the user starts to scroll. */
const USER_SCROLL_EVENTS = ['wheel', 'pointerdown', 'keydown'];

export type ShowCard = (index: number, align?: 'start') => void;

interface CardScroll {
  height: number;
  slots: VirtualItem[];
  measure: (slot: HTMLElement | null) => void;
  show: ShowCard;
}

/** Virtualises the list of cards, whose heights vary. `onRange` is called with the first and the last card in view. */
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
    // Anchoring to the end keeps the visible cards still as new ones arrive above. The threshold stops it from
    // following the end.
    anchorTo: isScrolled ? 'end' : 'start',
    scrollEndThreshold: -1,
    onChange: ({ range, scrollOffset }) => {
      setIsScrolled(Boolean(scrollOffset));
      onRange(range?.startIndex ?? 0, range?.endIndex ?? 0);
    },
  });
  const slots = list.getVirtualItems();
  const hasGaps = slots.some(({ index }) => !cards[index - offset]);

  // A jump uses estimated heights until the cards around its target have loaded, so it is repeated then.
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
    for (const type of USER_SCROLL_EVENTS)
      scroller.current!.addEventListener(type, () => (pendingJump.current = undefined), options);
    return () => listening.abort();
  }, [list, scroller]);

  useEffect(() => {
    // A new card shifts every index.
    pendingJump.current = undefined;
    list.cancelScroll();
  }, [list, total]);

  useEffect(() => {
    // Scrolls to a call that the user has just sent, unless they are typing in a card. Even a scroll that moves
    // nothing costs a layout.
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
