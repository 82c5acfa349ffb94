import { CirclePause, CornerLeftUp, CornerRightDown } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import type { TuckedView } from '../../core/engine/rows/head-view';
import type { RowView } from '../../core/engine/rows/row-view';
import { bySeverity } from '../../core/model/checks/findings';
import { counted } from '../../core/model/phrases';
import { useUnmuted } from '../../state/drafts/muting';
import { holdLike } from '../../state/intercept';
import { jumpToPartner, setOpen } from '../../state/rows';
import { revealRow } from '../../state/view';
import { reportingFailure, showStatus } from '../../ui/commands/status-message';
import { capsOf } from '../../ui/keyboard/chords';
import { LevelMark } from '../../ui/format/badges';
import styles from './row.module.css';

interface RowButtonProps {
  name: string;
  title: string;
  className: string | undefined;
  isExpanded?: boolean;
  onPress: () => unknown;
  children: ReactNode;
}

/** A button in a row. The grid has a key for the same. */
function RowButton({ name, isExpanded, onPress, ...rest }: RowButtonProps): ReactElement {
  return (
    <button
      type="button"
      tabIndex={-1}
      aria-label={name}
      aria-expanded={isExpanded}
      // The focus stays with the grid, since this row may be about to leave it.
      onMouseDown={(event) => {
        event.preventDefault();
        event.currentTarget.closest<HTMLElement>('[role="grid"]')!.focus();
      }}
      onClick={(event) => {
        event.stopPropagation();
        onPress();
      }}
      {...rest}
    />
  );
}

export function Jump({ row, isDown }: { row: number; isDown: boolean }): ReactElement {
  const name = `Go to the ${isDown ? 'response' : 'request'}`;
  return (
    <RowButton name={name} title={`${name} (R)`} className={styles.jump} onPress={() => jumpToPartner(row)}>
      {isDown ? <CornerRightDown size={13} /> : <CornerLeftUp size={13} />}
    </RowButton>
  );
}

export function HoldLike({ row }: { row: number }): ReactElement {
  const name = 'Hold messages like this';
  return (
    <RowButton
      name={name}
      title={`${name} (${capsOf('Alt+H')})`}
      className={styles.jump}
      onPress={() => reportingFailure(() => holdLike(row).then(showStatus))}
    >
      <CirclePause size={13} />
    </RowButton>
  );
}

export function Tucked({ id, isOpen, rowCount, label, findings }: TuckedView): ReactElement {
  const name = counted(rowCount, 'more row');
  return (
    <>
      {findings.length > 0 && <FindingSign findings={findings} isLink />}
      <RowButton
        name={name}
        title={`${isOpen ? 'Hide' : 'Show'} ${name}: ${label}${rowCount > 1 ? ', …' : ''} (X)`}
        className={styles.tucked}
        isExpanded={isOpen}
        onPress={() => setOpen(id, !isOpen)}
      >
        {isOpen ? '−' : '+'}
        {rowCount}
      </RowButton>
    </>
  );
}

/** On a line that hides the rows with the findings, it leads to the worst. */
export function FindingSign({
  findings,
  isLink,
}: Pick<RowView, 'findings'> & { isLink?: boolean }): ReactNode {
  const unmuted = useUnmuted(findings).sort(bySeverity);
  const [worst] = unmuted;
  const mark = worst && <LevelMark level={worst.level} label={counted(unmuted.length, 'finding')} />;
  if (!worst || !isLink) return mark;
  const name = `Go to the row with ${worst.rule}`;
  return (
    <RowButton name={name} title={name} className={styles.sign} onPress={() => revealRow(worst.row)}>
      {mark}
    </RowButton>
  );
}
