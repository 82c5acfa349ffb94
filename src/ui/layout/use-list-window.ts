import { useLayoutEffect, useRef, useState, type RefObject } from 'react';
import { useSize } from './use-size';

export interface ListWindow {
  /** The first item in view, and how many fit. */
  first: number;
  count: number;
  isAtEnd: boolean;
  onScroll: () => void;
  reveal: (index: number) => void;
  toEnd: () => void;
}

/**
 * Says which items of a scrolling list are in view, where all are of one height. That takes one division, where
 * TanStack Virtual, which the cards need for their uneven heights, keeps a position for every item.
 */
export function useListWindow(scroller: RefObject<HTMLElement | null>, itemHeight: number): ListWindow {
  const { height } = useSize(scroller);
  const [first, setFirst] = useState(0);
  const [isAtEnd, setIsAtEnd] = useState(true);

  function onScroll(): void {
    const { scrollTop, scrollHeight, clientHeight } = scroller.current!;
    setFirst(Math.round(scrollTop / itemHeight));
    setIsAtEnd(scrollTop >= scrollHeight - clientHeight - 2);
  }

  function scrollTo(top: number): void {
    scroller.current!.scrollTo({ top });
    onScroll();
  }

  function reveal(index: number): void {
    const { scrollTop, clientHeight } = scroller.current!;
    const top = index * itemHeight;
    const nearest = Math.min(Math.max(scrollTop, top + itemHeight - clientHeight), top);
    if (nearest === scrollTop) return;
    scrollTo(Math.abs(nearest - scrollTop) > clientHeight ? top - (clientHeight - itemHeight) / 2 : nearest);
  }

  const count = Math.max(Math.round(height / itemHeight), 1);
  return { first, count, isAtEnd, onScroll, reveal, toEnd: () => scrollTo(scroller.current!.scrollHeight) };
}

/** Keeps a list at its end as it grows. `extent` changes whenever the end moves. */
export function useTail(scroller: RefObject<HTMLElement | null>, isFollowing: boolean, extent: string): void {
  const placed = useRef(0);
  useLayoutEffect(() => {
    const element = scroller.current!;
    const end = element.scrollHeight - element.clientHeight;
    // In a flood, the list can grow between the user's scrolling and its event.
    const hasLeft = element.scrollTop < Math.min(placed.current, end) - 2;
    if (isFollowing && !hasLeft) element.scrollTo({ top: end });
    placed.current = isFollowing ? element.scrollTop : 0;
  }, [scroller, isFollowing, extent]);
}
