import { ChevronDown, ChevronRight, CornerLeftUp, CornerRightDown } from 'lucide-react';
import { memo, type ReactElement } from 'react';
import type { HeadView } from '../../core/engine/rows/head-view';
import type { LineView } from '../../core/engine/rows';
import type { RowView } from '../../core/engine/rows/row-view';
import { bySeverity } from '../../core/model/checks/findings';
import { byteSize, counted } from '../../core/model/phrases';
import type { Place } from '../../core/model/rows/row-outline';
import { useUnmuted } from '../../state/drafts/muting';
import { jumpToPartner, selectPlace, setOpen } from '../../state/rows';
import { useView } from '../../state/view';
import { Badge, ConnectionMark, LevelMark } from '../../ui/format/badges';
import { secondsText } from '../../ui/format/units';
import styles from './row.module.css';

export const lineId = ({ row, head }: Place): string => `${head ?? 'row'}-${row}`;

const DIRECTIONS = {
  client: { glyph: '→', name: 'sent' },
  server: { glyph: '←', name: 'received' },
  action: { glyph: '◆', name: 'your action' },
  close: { glyph: '×', name: 'ended' },
  log: { glyph: '·', name: 'note' },
};

const DELTA = `${styles.number} ${styles.minor}`;

export const HeaderRow = memo(function HeaderRow(): ReactElement {
  return (
    <div role="row" aria-rowindex={1} className={styles.header}>
      <span role="columnheader" className={styles.number}>
        Time
      </span>
      <span role="columnheader" className={DELTA}>
        Δ ms
      </span>
      <span role="columnheader" aria-label="Connection and direction" />
      <span role="columnheader" className={styles.minor}>
        Via
      </span>
      <span role="columnheader">Method or event</span>
      <span role="columnheader">Summary</span>
      <span role="columnheader" className={styles.number}>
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

/** Each answer from the worker is a new copy, though few of its rows have changed. */
export const Row = memo(PlainRow, (before, now) => JSON.stringify(before) === JSON.stringify(now));

function PlainRow({ view, position, isSelected }: RowProps): ReactElement {
  const { row, at, delta, kind, from, via, label, summary, size, state, outcome, isError } = view;
  const direction = from ?? (kind === 'action' || kind === 'close' ? kind : 'log');
  const badge = state ?? outcome;
  return (
    // oxlint-disable-next-line jsx-a11y/click-events-have-key-events -- the grid holds the focus and takes the keys
    <div
      id={lineId({ row })}
      role="row"
      aria-rowindex={position + 2}
      aria-selected={isSelected}
      data-kind={kind}
      data-error={isError || undefined}
      data-in-fold={view.isInFold || undefined}
      className={styles.row}
      onClick={() => selectPlace({ row }, isSelected)}
    >
      <span role="gridcell" className={styles.number} title={`Row ${row + 1}`}>
        {secondsText(at)}
      </span>
      <span role="gridcell" className={DELTA}>
        {delta === undefined ? '—' : `+${Math.round(delta)}`}
      </span>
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
      <span role="gridcell" className={styles.pair} title={summary}>
        {view.findings.length > 0 && <FindingSign findings={view.findings} />}
        {badge && <Badge word={badge} />}
        <span className={styles.summary}>{summary}</span>
        {view.partner !== undefined && <Jump row={row} isDown={view.partner > row} />}
      </span>
      <span role="gridcell" className={styles.number}>
        {size !== undefined && byteSize(size)}
      </span>
    </div>
  );
}

function Jump({ row, isDown }: { row: number; isDown: boolean }): ReactElement {
  const name = `Go to the ${isDown ? 'response' : 'request'}`;
  return (
    <button
      type="button"
      tabIndex={-1}
      aria-label={name}
      title={`${name} (R)`}
      className={styles.jump}
      // The focus stays with the grid, since this row may be about to leave it.
      onMouseDown={(event) => {
        event.preventDefault();
        event.currentTarget.closest<HTMLElement>('[role="grid"]')!.focus();
      }}
      onClick={(event) => {
        event.stopPropagation();
        void jumpToPartner(row);
      }}
    >
      {isDown ? <CornerRightDown size={13} /> : <CornerLeftUp size={13} />}
    </button>
  );
}

function FindingSign({ findings }: Pick<RowView, 'findings'>): ReactElement | undefined {
  const unmuted = useUnmuted(findings).sort(bySeverity);
  return unmuted[0] && <LevelMark level={unmuted[0].level} label={counted(unmuted.length, 'finding')} />;
}

/** The header of an operation's group or of a folded run. A click opens or closes it. */
export function HeadRow({ view, head, position, isSelected }: RowProps & { head: HeadView }): ReactElement {
  const { type, id, isOpen, label, summary, state, rowCount, findings } = head;
  const place = { row: view.row, head: type };
  const Chevron = isOpen ? ChevronDown : ChevronRight;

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
      className={styles.row}
      onClick={toggle}
    >
      <span role="gridcell" className={styles.number}>
        {secondsText(view.at)}
      </span>
      <span role="gridcell" aria-colspan={6} aria-expanded={isOpen} className={styles.head}>
        <Chevron size={13} />
        <ConnectionMark ordinal={view.connectionOrdinal} name={view.connectionName} />
        <span className={styles.label} title={label}>
          {label}
        </span>
        {state && <Badge word={state} />}
        {findings.length > 0 && <FindingSign findings={findings} />}
        <span className={styles.summary} title={summary}>
          {summary}
        </span>
        <span>{counted(rowCount, 'row')}</span>
      </span>
    </div>
  );
}
