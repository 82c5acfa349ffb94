import { useEffectEvent, useLayoutEffect, useState, type RefObject } from 'react';

interface Size {
  width: number;
  height: number;
}

/**
 * Calls `onResize` with the size of an element, which must exist for as long as the component does. Unlike an
 * effect, it never runs during a commit, when a panel that has just appeared cannot be resized yet.
 */
export function useOnResize(element: RefObject<HTMLElement | null>, onResize: (size: Size) => void): void {
  const report = useEffectEvent(onResize);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => report(entry!.contentRect));
    observer.observe(element.current!);
    return () => observer.disconnect();
  }, [element]);
}

export function useSize(element: RefObject<HTMLElement | null>): Size {
  const [size, setSize] = useState({ width: 0, height: 0 });
  useOnResize(element, ({ width, height }) => setSize({ width, height }));
  return size;
}
