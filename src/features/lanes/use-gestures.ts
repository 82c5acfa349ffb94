import { useEffect, useEffectEvent, useRef, useState, type DOMAttributes, type RefObject } from 'react';
import type { TimeRange } from '../../core/engine/overviews/time-range';
import { panned, zoomed } from './time-axis';

/** A press that moves less than this is a click. */
const DRAG_PIXELS = 4;
const RULER_PIXELS = 26;
const LINE_PIXELS = 24;

interface Gestures {
  /** The element that receives pointer and wheel events. */
  surface: RefObject<HTMLElement | null>;
  /** The element whose width stands for `range`. */
  plot: RefObject<HTMLElement | null>;
  range: TimeRange;
  onMove: (range: TimeRange) => void;
  onPick: (range: TimeRange | undefined) => void;
}

/**
 * The lanes' mouse gestures. A drag picks a range, and Shift+drag pans. Escape cancels the drag, or else clears the
 * range. The wheel zooms with Ctrl or over the ruler, and pans when it scrolls sideways.
 */
export function useGestures({ surface, plot, range, onMove, onPick }: Gestures): {
  dragged: TimeRange | undefined;
  handlers: DOMAttributes<HTMLElement>;
} {
  const press = useRef<{ x: number; at: number; range: TimeRange; isPan: boolean }>(undefined);
  const [dragged, setDragged] = useState<TimeRange>();
  const box = (): DOMRect => plot.current!.getBoundingClientRect();
  const spanOf = (pixels: number): number => (pixels / box().width) * (range.to - range.from);
  const timeAt = (x: number): number =>
    Math.min(Math.max(range.from + spanOf(x - box().left), range.from), range.to);

  const onWheel = useEffectEvent((event: WheelEvent) => {
    const unit = event.deltaMode === event.DOM_DELTA_PIXEL ? 1 : LINE_PIXELS;
    const [across, down] = [event.deltaX * unit, event.deltaY * unit];
    if (event.shiftKey || Math.abs(across) > Math.abs(down)) onMove(panned(range, spanOf(across || down)));
    else if (event.ctrlKey || event.metaKey || event.clientY < box().top + RULER_PIXELS)
      onMove(zoomed(range, 2 ** Math.min(Math.max(down / 100, -0.5), 0.5), timeAt(event.clientX)));
    else return;
    event.preventDefault();
  });
  useEffect(() => {
    const element = surface.current!;
    // React's own listener is passive, and could not keep the browser from zooming the page.
    const listener = (event: WheelEvent): void => onWheel(event);
    element.addEventListener('wheel', listener, { passive: false });
    return () => element.removeEventListener('wheel', listener);
  }, [surface]);

  function pickedUpTo(x: number): TimeRange {
    const ends = [press.current!.at, timeAt(x)];
    return { from: Math.min(...ends), to: Math.max(...ends) };
  }

  function end(): void {
    press.current = undefined;
    setDragged(undefined);
  }

  const handlers: DOMAttributes<HTMLElement> = {
    onPointerDown({ clientX: x, button, shiftKey }) {
      const isInPlot = button === 0 && x >= box().left && x <= box().right;
      press.current = isInPlot ? { x, at: timeAt(x), range, isPan: shiftKey } : undefined;
    },
    onPointerMove({ clientX: x, pointerId, currentTarget, buttons }) {
      const start = press.current;
      if (!start || buttons === 0) return;
      if (!currentTarget.hasPointerCapture(pointerId) && Math.abs(x - start.x) < DRAG_PIXELS) return;
      // From here on the click goes to the surface, and so selects no lane.
      currentTarget.setPointerCapture(pointerId);
      if (start.isPan) onMove(panned(start.range, spanOf(start.x - x)));
      else setDragged(pickedUpTo(x));
    },
    onPointerUp({ clientX: x, pointerId, currentTarget }) {
      if (press.current?.isPan === false && currentTarget.hasPointerCapture(pointerId)) onPick(pickedUpTo(x));
      end();
    },
    onPointerCancel: end,
    onKeyDown({ key }) {
      if (key !== 'Escape') return;
      if (dragged) end();
      else onPick(undefined);
    },
  };
  return { dragged, handlers };
}
