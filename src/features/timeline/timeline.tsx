import { useRef, type KeyboardEvent, type ReactElement, type ReactNode } from 'react';
import { engine } from '../../state/engine';
import { revealRow, useView } from '../../state/view';
import { placesFor } from '../../ui/list-keys';
import { Hint } from '../../ui/pane';
import { HeaderRow, Row, rowId } from './row';
import styles from './timeline.module.css';
import { Toolbar } from './toolbar';
import { useRowScroll } from './use-row-scroll';

/** `whenEmpty` is shown until the first row arrives. */
export function Timeline({ whenEmpty, actions }: { whenEmpty: ReactNode; actions: ReactNode }): ReactElement {
  const scroller = useRef<HTMLDivElement>(null);
  const { window, height, windowTop, visibleRows, onScroll } = useRowScroll(scroller);
  const filter = useView((view) => view.filter);
  const selectedRow = useView((view) => view.selectedRow);
  const { total = 0, offset = 0, rows = [], isSearching = false } = window ?? {};

  function onKeyDown(event: KeyboardEvent): void {
    const places = placesFor(event.key, visibleRows - 1);
    const from = selectedRow ?? rows.at(-1)?.row;
    if (places === undefined || from === undefined) return;
    event.preventDefault();
    void engine.step(filter, from, places).then((row) => row !== undefined && revealRow(row));
  }

  return (
    <div className={styles.timeline}>
      <Toolbar matches={total} isSearching={isSearching}>
        {actions}
      </Toolbar>
      <div
        role="grid"
        aria-label="Timeline"
        aria-rowcount={total + 1}
        aria-activedescendant={rows.some(({ row }) => row === selectedRow) ? rowId(selectedRow!) : undefined}
        tabIndex={0}
        className={styles.grid}
        onKeyDown={onKeyDown}
      >
        <HeaderRow />
        <div ref={scroller} role="rowgroup" tabIndex={-1} className={styles.scroller} onScroll={onScroll}>
          <div role="presentation" className={styles.extent} style={{ height }}>
            <div role="presentation" className={styles.window} style={{ top: windowTop }}>
              {rows.map((row, index) => (
                <Row
                  key={row.row}
                  view={row}
                  position={offset + index}
                  isSelected={row.row === selectedRow}
                />
              ))}
            </div>
          </div>
        </div>
      </div>
      {window && total === 0 && (
        <div className={styles.empty}>
          {filter ? (
            <Hint>{isSearching ? 'Searching…' : 'No row matches. Loosen or clear the filter.'}</Hint>
          ) : (
            whenEmpty
          )}
        </div>
      )}
    </div>
  );
}
