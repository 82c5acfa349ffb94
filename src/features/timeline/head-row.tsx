import { ChevronDown, ChevronRight } from 'lucide-react';
import type { ReactElement } from 'react';
import type { HeadView } from '../../core/engine/rows/head-view';
import { counted } from '../../core/model/phrases';
import { selectPlace, setOpen } from '../../state/rows';
import { useView } from '../../state/view';
import { Badge, ConnectionMark } from '../../ui/format/badges';
import { secondsText } from '../../ui/format/units';
import { FindingSign, lineId, type RowProps } from './row';
import styles from './row.module.css';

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
