import { useEffectEvent, useLayoutEffect, useState, type RefObject } from 'react';

export interface Size {
  width: number;
  height: number;
}

/**
 * Calls `onResize` with the size of an element, which must exist for as long as the component does.
 */
export function useOnResize(
  element: RefObject<HTMLElement | null>,
  onResize: ((size: Size) => void) | undefined,
): void {
  const report = useEffectEvent((size: Size) => onResize?.(size));
  const isWanted = onResize !== undefined;
  useLayoutEffect(() => {
    if (!isWanted) return undefined;
    const observer = new ResizeObserver(([entry]) => report(entry!.contentRect));
    observer.observe(element.current!);
    return () => observer.disconnect();
  }, [element, isWanted]);
}

function contentSize(element: HTMLElement): Size {
  const { paddingLeft, paddingRight, paddingTop, paddingBottom } = getComputedStyle(element);
  return {
    width: Math.max(element.clientWidth - parseFloat(paddingLeft) - parseFloat(paddingRight), 0),
    height: Math.max(element.clientHeight - parseFloat(paddingTop) - parseFloat(paddingBottom), 0),
  };
}

export function useSize(element: RefObject<HTMLElement | null>): Size {
  const [size, setSize] = useState({ width: 0, height: 0 });
  // The observer's first report comes only with the next frame, which would then be painted empty.
  // oxlint-disable-next-line react/set-state-in-effect -- an element can only be measured once it is there
  useLayoutEffect(() => setSize(contentSize(element.current!)), [element]);
  useOnResize(element, ({ width, height }) => {
    if (width !== size.width || height !== size.height) setSize({ width, height });
  });
  return size;
}
