import type { ReactElement, Ref } from 'react';
import type { TimeRange } from '../../core/engine/overviews/time-range';
import { duration } from '../../core/model/phrases';
import { useView } from '../../state/view';
import styles from './lanes.module.css';
import { marksOf, type TimeAxis } from './time-axis';
import { rangeIn } from './time-term';

interface RulerProps {
  plot: Ref<HTMLDivElement>;
  axis: TimeAxis;
  dragged: TimeRange | undefined;
  /** The time of the selected row. */
  cursor: number | undefined;
}

/** Draws what spans all lanes: the time marks, the filter's range and the selected row's time. */
export function Ruler({ plot, axis, dragged, cursor }: RulerProps): ReactElement {
  const filter = useView((view) => view.filter);
  const band = dragged ?? rangeIn(filter);
  const { place, width } = axis;
  return (
    <div aria-hidden className={styles.ruler}>
      <div ref={plot} data-from={axis.from} data-to={axis.to} className={styles.plot}>
        {marksOf(axis).map(({ at, label }) => (
          <span key={label} className={styles.mark} style={{ left: place(at) }}>
            {width - place(at) > label.length * 6.5 && label}
          </span>
        ))}
        {band && (
          <div
            className={styles.band}
            style={{ left: place(band.from), width: place(band.to) - place(band.from) }}
          >
            {dragged && <span>{duration(dragged.to - dragged.from)}</span>}
          </div>
        )}
        {cursor !== undefined && <div className={styles.cursor} style={{ left: place(cursor) }} />}
      </div>
    </div>
  );
}
