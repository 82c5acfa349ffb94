export interface TimeAxis {
  /** Where a time lies along the axis, in percent. */
  place: (at: number) => number;
  marks: { at: number; label: string }[];
}

const MIN_SPAN_MS = 2000;
const MAX_MARKS = 7;

/** An axis that holds a range with room to spare. It grows in steps, so that running work moves along it. */
export function timeAxis(from: number, to: number): TimeAxis {
  const wanted = Math.max((to - from) * 1.1, MIN_SPAN_MS);
  const magnitude = 10 ** Math.floor(Math.log10(wanted / MAX_MARKS));
  const step = [1, 2, 5, 10].map((factor) => factor * magnitude).find((size) => wanted / size <= MAX_MARKS)!;
  const start = Math.floor(from / step) * step;
  const count = Math.ceil((from + wanted - start) / step);
  return {
    place: (at) => ((at - start) / (count * step)) * 100,
    marks: Array.from({ length: count }, (_, index) => {
      const at = start + index * step;
      return { at, label: `${at / 1000} s` };
    }),
  };
}
