import { ChevronDown, ChevronRight } from 'lucide-react';
import { memo, type ReactElement } from 'react';
import type { HeadView } from '../../core/engine/rows/head-view';
import type { LineView } from '../../core/engine/rows';
import { byteSize, counted, duration } from '../../core/model/phrases';
import type { Place } from '../../core/model/rows/row-outline';
import { selectPlace, setOpen } from '../../state/rows';
import { useView } from '../../state/view';
import { Badge, ConnectionMark } from '../../ui/format/badges';
import { secondsText } from '../../ui/format/units';
import { memoByValue } from '../../ui/layout/memo-by-value';
import { onDemand } from '../../ui/layout/on-demand';
import { FindingSign, HoldLike, Jump, Tucked } from './row-controls';
import styles from './row.module.css';

const AnsiText = onDemand(async () => (await import('../../ui/format/ansi-text')).AnsiText);

export const lineId = ({ row, head }: Place): string => `${head ?? 'row'}-${row}`;

const DIRECTIONS = {
  client: { glyph: '→', name: 'sent' },
  server: { glyph: '←', name: 'received' },
  action: { glyph: '◆', name: 'your action' },
  intervention: { glyph: '◆', name: 'Wirelens stepped in' },
  close: { glyph: '×', name: 'ended' },
  log: { glyph: '·', name: 'note' },
};

const DELTA = `${styles.number} ${styles.minor}`;
const SIZE = `${styles.number} ${styles.size}`;

export const HeaderRow = memo(function HeaderRow(): ReactElement {
  return (
    <div role="row" aria-rowindex={1} className={styles.header}>
      <span role="columnheader" className={styles.number}>
        Time
      </span>
      <span role="columnheader" className={DELTA}>
        Δ ms
      </span>
      <span role="columnheader" aria-label="Connection and direction">
        #
      </span>
      <span role="columnheader" className={styles.minor}>
        Via
      </span>
      <span role="columnheader">Message</span>
      <span role="columnheader">Summary</span>
      <span role="columnheader" className={styles.number}>
        Took
      </span>
      <span role="columnheader" className={SIZE}>
        Size
      </span>
    </div>
  );
});

interface RowProps {
  view: LineView;
  position: number;
  isSelected: boolean;
}

export const Row = memoByValue(PlainRow);

function PlainRow({ view, position, isSelected }: RowProps): ReactElement {
  const { row, at, delta, kind, from, via, label, summary, ansi, size, state, outcome, tucked } = view;
  const direction = from ?? (kind === 'action' || kind === 'intervention' || kind === 'close' ? kind : 'log');
  const badge = state ?? outcome;
  return (
    // oxlint-disable-next-line jsx-a11y/click-events-have-key-events -- the grid holds the focus and takes the keys
    <div
      id={lineId({ row })}
      role="row"
      aria-rowindex={position + 2}
      aria-selected={isSelected}
      data-kind={kind}
      data-error={view.isError || undefined}
      data-expected={view.isExpected || undefined}
      data-in-fold={view.isInFold || undefined}
      className={styles.row}
      onClick={() => selectPlace({ row }, isSelected)}
    >
      <span role="gridcell" className={styles.number} title={`Row ${row + 1}`}>
        {secondsText(at)}
      </span>
      <Delta milliseconds={delta} />
      <span
        role="gridcell"
        aria-label={`${view.connectionName}, ${DIRECTIONS[direction].name}`}
        className={styles.pair}
      >
        <ConnectionMark ordinal={view.connectionOrdinal} name={view.connectionName} />
        <span className={styles[direction]}>{DIRECTIONS[direction].glyph}</span>
      </span>
      <span role="gridcell" className={styles.minor}>
        {via}
      </span>
      <span role="gridcell" className={styles.label} title={label}>
        {label}
      </span>
      <span
        role="gridcell"
        aria-colspan={view.took === undefined ? 2 : undefined}
        className={styles.pair}
        title={summary}
      >
        {view.findings.length > 0 && <FindingSign findings={view.findings} />}
        {badge && <Badge word={badge} />}
        <span className={styles.summary}>{ansi ? <AnsiText text={ansi} /> : summary}</span>
        {view.canIntercept && <HoldLike row={row} />}
        {view.partner !== undefined && <Jump row={row} isDown={view.partner > row} />}
        {tucked && <Tucked {...tucked} />}
      </span>
      {view.took !== undefined && <Took milliseconds={view.took} />}
      <span role="gridcell" className={SIZE}>
        {size !== undefined && byteSize(size)}
      </span>
    </div>
  );
}

const Delta = ({ milliseconds }: { milliseconds: number | undefined }): ReactElement => (
  <span role="gridcell" className={DELTA}>
    {milliseconds === undefined ? '—' : `+${Math.round(milliseconds)}`}
  </span>
);

const Took = ({ milliseconds }: { milliseconds: number | undefined }): ReactElement => (
  <span role="gridcell" className={styles.number}>
    {milliseconds !== undefined && duration(milliseconds)}
  </span>
);

/** The header of an operation's group or of a fold. A click opens or closes it. */
export function HeadRow({ view, head, position, isSelected }: RowProps & { head: HeadView }): ReactElement {
  const { type, id, isOpen, label, summary, state, rowCount, findings } = head;
  const place = { row: view.row, head: type };
  const Chevron = isOpen ? ChevronDown : ChevronRight;
  const mark = <ConnectionMark ordinal={view.connectionOrdinal} name={view.connectionName} />;
  const name = (
    <span className={styles.label} title={label}>
      {label}
    </span>
  );
  const remarks = (
    <>
      {findings.length > 0 && <FindingSign findings={findings} isLink />}
      <span className={styles.summary} title={summary}>
        {summary}
      </span>
    </>
  );

  function toggle(): void {
    selectPlace(place);
    setOpen(id, !isOpen);
    // Otherwise the list would scroll on to the end of what was opened.
    if (!isOpen) useView.setState({ isFollowing: false });
  }

  return (
    // oxlint-disable-next-line jsx-a11y/click-events-have-key-events -- the grid holds the focus and takes the keys
    <div
      id={lineId(place)}
      role="row"
      aria-rowindex={position + 2}
      aria-selected={isSelected}
      data-head={type}
      data-error={head.isError || undefined}
      className={styles.row}
      onClick={toggle}
    >
      <span role="gridcell" className={styles.number}>
        {secondsText(view.at)}
      </span>
      {type === 'group' ? (
        <span role="gridcell" aria-colspan={7} aria-expanded={isOpen} className={styles.group}>
          <Chevron size={13} />
          {mark}
          {name}
          {state && <Badge word={state} />}
          {remarks}
          <span>{counted(rowCount, 'row')}</span>
        </span>
      ) : (
        <>
          <Delta milliseconds={view.delta} />
          <span role="gridcell" aria-label={view.connectionName} className={styles.pair}>
            {mark}
          </span>
          <span role="gridcell" className={styles.minor}>
            {view.via}
          </span>
          <span role="gridcell" aria-expanded={isOpen} className={styles.fold}>
            <Chevron size={13} />
            {name}
          </span>
          <span role="gridcell" className={styles.pair}>
            {remarks}
          </span>
          <Took milliseconds={head.took} />
          <span role="gridcell" className={SIZE}>
            {rowCount < 1000 && counted(rowCount, 'row')}
          </span>
        </>
      )}
    </div>
  );
}
