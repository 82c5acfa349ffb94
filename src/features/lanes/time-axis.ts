import { roundStep, type TimeRange } from '../../core/engine/overviews/time-range';

const MIN_SPAN_MS = 1;
const MAX_SPAN_MS = 30 * 24 * 3600 * 1000;
const MARK_PIXELS = 58;
/** The width of the label after a lane's end, such as “completed · 922 ms”. */
const OUTCOME_PIXELS = 130;

export interface TimeAxis extends TimeRange {
  width: number;
  /** Where a time lies, in pixels. What is out of view is kept just beyond the edge. */
  place: (at: number) => number;
}

export const timeAxis = ({ from, to }: TimeRange, width: number): TimeAxis => ({
  from,
  to,
  width,
  place: (at) => Math.min(Math.max(((at - from) / (to - from)) * width, -10), width + 10),
});

/** Round times in seconds, as the timeline and the filter write them. */
export function marksOf({ from, to, width }: TimeAxis): { at: number; label: string }[] {
  const step = roundStep(to - from, Math.max(width / MARK_PIXELS, 1));
  const digits = Math.max(3 - Math.floor(Math.log10(step) + 1e-9), 0);
  const first = Math.ceil(from / step);
  return Array.from({ length: Math.ceil(to / step) - first }, (_, index) => {
    const at = (first + index) * step;
    return { at, label: `${(at / 1000).toFixed(digits)} s` };
  });
}

/** Lengthens a range until the outcome of a lane that ends at `end` can be read. */
export function withRoomAfter({ from, to }: TimeRange, end: number, width: number): TimeRange {
  return { from, to: Math.max(to, from + (end - from) / (1 - Math.min(OUTCOME_PIXELS / width, 0.4))) };
}

export function panned({ from, to }: TimeRange, milliseconds: number): TimeRange {
  const shift = Math.max(milliseconds, -from);
  return { from: from + shift, to: to + shift };
}

/** A factor above 1 shows more. The time at `pivot` stays where it is. */
export function zoomed({ from, to }: TimeRange, factor: number, pivot: number): TimeRange {
  const span = Math.min(Math.max((to - from) * factor, MIN_SPAN_MS), MAX_SPAN_MS);
  const start = Math.max(pivot - ((pivot - from) / (to - from)) * span, 0);
  return { from: start, to: start + span };
}
