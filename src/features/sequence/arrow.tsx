import { memo, type CSSProperties, type ReactElement } from 'react';
import type { ArrowView } from '../../core/engine/overviews/sequence';
import { joined } from '../../core/model/phrases';
import { revealRow } from '../../state/view';
import { Badge, seriesColour } from '../../ui/format/badges';
import { numberText, secondsText } from '../../ui/format/units';
import styles from './arrow.module.css';

export const ARROW_HEIGHT = 28;

export const arrowId = (row: number): string => `arrow-${row}`;

interface ArrowProps {
  arrow: ArrowView;
  /** The names of its two lifelines. */
  client: string;
  server: string;
  position: number;
  total: number;
  isSelected: boolean;
  isRelated: boolean;
}

export const Arrow = memo(function Arrow(props: ArrowProps): ReactElement {
  const { arrow, client, server, position, total, isSelected, isRelated } = props;
  const { row, at, kind, from, label, summary, state, count, isError, ordinal } = arrow;
  const times = count > 1 && `${numberText(count)} ×`;
  const direction = from && (from === 'client' ? `${client} to ${server}` : `${server} to ${client}`);
  const style = {
    '--left': Math.min(arrow.client, arrow.server),
    '--right': Math.max(arrow.client, arrow.server),
    '--series': seriesColour(ordinal),
  } as CSSProperties;
  const isLeftward = (from === 'server') === arrow.client < arrow.server;
  return (
    // oxlint-disable-next-line jsx-a11y/click-events-have-key-events, jsx-a11y/interactive-supports-focus -- the list holds the focus and takes the keys
    <div
      id={arrowId(row)}
      role="option"
      aria-label={joined(direction, times, label, state, summary)}
      aria-selected={isSelected}
      aria-posinset={position + 1}
      aria-setsize={total}
      data-kind={kind}
      data-from={from}
      data-leftward={isLeftward || undefined}
      data-error={isError || undefined}
      data-related={isRelated || undefined}
      className={styles.arrow}
      style={style}
      onClick={() => revealRow(row)}
    >
      <span className={styles.time}>{secondsText(at)}</span>
      {from && <span className={styles.line} />}
      <span className={styles.text} title={joined(label, summary)}>
        {times && <b>{times}</b>}
        <span className={styles.label}>{label}</span>
        {state && <Badge word={state} />}
        {summary && <span className={styles.summary}>{summary}</span>}
      </span>
    </div>
  );
});
