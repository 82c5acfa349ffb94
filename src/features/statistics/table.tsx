import { useRef, type ReactElement } from 'react';
import type { Grouping } from '../../core/engine/overviews/statistics/collector';
import type { Measure, StatisticsLine } from '../../core/engine/overviews/statistics';
import { counted, joined } from '../../core/model/phrases';
import { engine } from '../../state/engine/client';
import { useEngine } from '../../state/engine/queries';
import { LIVE } from '../../state/engine/query-client';
import { showRow } from '../../state/view';
import { ConnectionMark } from '../../ui/format/badges';
import { Hint } from '../../ui/layout/pane';
import { useListWindow } from '../../ui/layout/use-list-window';
import { useSize } from '../../ui/layout/use-size';
import { COLUMNS } from './columns';
import styles from './statistics.module.css';

/** In a narrower pane the figures go under their name, so that none is out of sight. */
const ONE_LINE_PIXELS = 680;
const LINE_HEIGHTS = { plain: 24, stacked: 35 };
/** A smaller backlog is counted by the next refresh, so a progress note would only flicker. */
const NOTABLE_ROWS = 5000;

interface TableProps {
  by: Grouping;
  order: Measure | undefined;
  onOrder: (order: Measure | undefined) => void;
}

export function Table({ by, order, onOrder }: TableProps): ReactElement {
  const scroller = useRef<HTMLDivElement>(null);
  const isStacked = useSize(scroller).width < ONE_LINE_PIXELS;
  const list = useListWindow(scroller, {
    itemHeight: LINE_HEIGHTS[isStacked ? 'stacked' : 'plain'],
    margin: 10,
  });
  const query = { by, order, offset: list.offset, limit: list.limit };
  const window = useEngine(
    [LIVE, 'statistics', query],
    () => engine.statistics(query),
    ({ unread }) => unread > 0,
  );
  const { total = 0, offset = 0, lines = [], unread = 0 } = window ?? {};
  list.setTotal(total);
  return (
    <>
      <div ref={scroller} className={styles.scroller}>
        <div
          role="table"
          aria-label={`By ${by}`}
          aria-rowcount={total + 1}
          data-by={by}
          data-stacked={isStacked || undefined}
          aria-busy={unread > 0}
          className={styles.table}
        >
          <div role="row" aria-rowindex={1} className={styles.header}>
            <span role="columnheader" aria-sort={order ? undefined : 'ascending'}>
              <button type="button" onClick={() => onOrder(undefined)}>
                Name
              </button>
            </span>
            {COLUMNS.map(({ measure, title, definition }) => (
              <span
                key={measure}
                role="columnheader"
                aria-sort={measure === order ? 'descending' : undefined}
              >
                <button type="button" title={definition} onClick={() => onOrder(measure)}>
                  {title}
                </button>
              </span>
            ))}
          </div>
          <div role="rowgroup" style={list.styleFrom(offset)}>
            {lines.map((line, index) => (
              <Line key={offset + index} line={line} position={offset + index} />
            ))}
          </div>
        </div>
        {window && total === 0 && unread === 0 && (
          <Hint>
            {by === 'tool'
              ? 'Call an MCP tool. Call it on several connections to compare their transports.'
              : 'Send a request, and its figures are shown here.'}
          </Hint>
        )}
      </div>
      {unread > NOTABLE_ROWS && <p className={styles.counting}>Counting: {counted(unread, 'row')} to go…</p>}
    </>
  );
}

function Line({ line, position }: { line: StatisticsLine; position: number }): ReactElement {
  const { name, connection, isPart, row } = line;
  const whole = joined(name, connection?.name !== name && connection?.name, connection?.transport);
  return (
    <div role="row" aria-rowindex={position + 2} data-part={isPart || undefined} className={styles.line}>
      <span role="rowheader">
        <button
          type="button"
          aria-label={whole}
          title={`${whole}\nShow the slowest`}
          disabled={row === undefined}
          onClick={() => showRow(row!)}
        >
          {connection && <ConnectionMark ordinal={connection.ordinal} />}
          <span className={styles.name}>{isPart ? connection!.transport : name}</span>
          <small>{isPart ? connection!.name : connection?.transport}</small>
        </button>
      </span>
      {COLUMNS.map(({ measure, text, detail }) => (
        <span
          key={measure}
          role="cell"
          title={detail?.(line)}
          data-alarming={(measure === 'errors' && line.errors > 0) || undefined}
        >
          {text(line) ?? '—'}
        </span>
      ))}
    </div>
  );
}
