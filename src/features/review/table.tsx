import { useMemo, useRef, type CSSProperties, type ReactElement } from 'react';
import { bySeverity } from '../../core/model/checks/findings';
import { joined } from '../../core/model/phrases';
import { useScratch } from '../../state/drafts/drafts';
import { useConnections } from '../../state/engine/queries';
import { showRow } from '../../state/view';
import { ConnectionMark, LevelMark, seriesColour } from '../../ui/format/badges';
import figures from '../../ui/format/figure-table.module.css';
import { numberText } from '../../ui/format/units';
import { useListWindow } from '../../ui/layout/use-list-window';
import { sorted, type Key, type Line, type Order } from './lines';
import styles from './review.module.css';

const LINE_HEIGHT = 24;
const LARGEST_FIRST: Order = { key: 'tokens', isDescending: true };

const COLUMNS: [key: Key, title: string, definition?: string][] = [
  ['name', 'Name'],
  ['tokens', 'Tokens', 'What a model is given. For a tool: its name, description and input schema, as JSON.'],
  ['description', 'Description', 'The tokens of its description'],
  ['schema', 'Schema', 'The tokens of its input schema'],
  ['findings', 'Findings'],
];

interface TableProps {
  label: string;
  lines: Line[];
  /** Shown beside the total. */
  remark: string;
  /** Without this it has only names and tokens. */
  isDetailed?: boolean;
}

export function Table({ label, lines, remark, isDetailed = false }: TableProps): ReactElement {
  const [order, setOrder] = useScratch<Order>(`review order ${label}`, LARGEST_FIRST);
  const ordered = useMemo(() => sorted(lines, order), [lines, order]);
  const largest = lines.reduce((most, { tokens }) => Math.max(most, tokens), 1);
  const scroller = useRef<HTMLDivElement>(null);
  const list = useListWindow(scroller, { itemHeight: LINE_HEIGHT, margin: 10 });
  list.setTotal(lines.length);

  const sortBy = (key: Key): void =>
    setOrder({ key, isDescending: key === order.key ? !order.isDescending : key !== 'name' });
  const direction = order.isDescending ? 'descending' : 'ascending';
  return (
    <>
      <div ref={scroller} className={figures.scroller}>
        <div
          role="table"
          aria-label={`${label} in tokens`}
          aria-rowcount={lines.length + 1}
          data-detailed={isDetailed || undefined}
          className={styles.table}
        >
          <div role="row" aria-rowindex={1} className={styles.header}>
            {COLUMNS.slice(0, isDetailed ? undefined : 2).map(([key, title, definition]) => (
              <span
                key={key}
                role="columnheader"
                className={key === 'findings' ? styles.findings : undefined}
                aria-sort={key === order.key ? direction : undefined}
              >
                <button type="button" title={definition} data-repeatable onClick={() => sortBy(key)}>
                  {title}
                </button>
              </span>
            ))}
          </div>
          <div role="rowgroup" style={list.styleFrom(list.offset)}>
            {ordered.slice(list.offset, list.offset + list.limit).map((line, index) => (
              <Row
                key={list.offset + index}
                position={list.offset + index}
                {...{ line, largest, isDetailed }}
              />
            ))}
          </div>
        </div>
      </div>
      <Totals lines={lines} remark={remark} />
    </>
  );
}

interface RowProps {
  line: Line;
  position: number;
  largest: number;
  isDetailed: boolean;
}

function Row({ line, position, largest, isDetailed }: RowProps): ReactElement {
  const { name, remark, tokens, description, schema, row, path } = line;
  const { ordinal = 0, name: server } = useConnections().find(({ id }) => id === line.connection) ?? {};
  const findings = line.findings.toSorted(bySeverity);
  const bar = { '--share': tokens / largest, '--colour': seriesColour(ordinal) } as CSSProperties;
  return (
    <div role="row" aria-rowindex={position + 2} className={styles.line}>
      <span role="rowheader">
        <button
          type="button"
          title={`${joined(name, server, remark)}\nShow the row`}
          onClick={() => showRow(row, path)}
        >
          <ConnectionMark ordinal={ordinal} />
          <span>{name}</span>
          {remark && <small>{remark}</small>}
        </button>
      </span>
      <span role="cell" className={styles.tokens} style={bar}>
        {numberText(tokens)}
      </span>
      {isDetailed && (
        <>
          <span role="cell">{description ? numberText(description) : '—'}</span>
          <span role="cell">{schema ? numberText(schema) : '—'}</span>
          <span role="cell" className={styles.findings}>
            {findings[0] && (
              <button
                type="button"
                title={findings.map(({ message }) => message).join('\n')}
                onClick={() => showRow(row, path)}
              >
                <LevelMark level={findings[0].level} />
                <span>{joined(...new Set(findings.map(({ rule }) => wordsOf(rule))))}</span>
              </button>
            )}
          </span>
        </>
      )}
    </div>
  );
}

/** Such as `missing description`. The word that differs comes first, since a narrow column cuts off the rest. */
const wordsOf = (rule: string): string =>
  rule
    .split('-')
    .slice(1)
    .join(' ')
    .replace(/^(description) (.+)/, '$2 $1');

function Totals({ lines, remark }: Pick<TableProps, 'lines' | 'remark'>): ReactElement {
  const total = (some: Line[]): string => numberText(some.reduce((sum, { tokens }) => sum + tokens, 0));
  const servers = useConnections().filter(({ id }) => lines.some(({ connection }) => connection === id));
  return (
    <p className={styles.totals}>
      <span>
        <strong>{total(lines)} tokens</strong> {remark && `· ${remark}`}
      </span>
      {servers.length > 1 &&
        servers.map(({ id, ordinal, name }) => (
          <span key={id}>
            <ConnectionMark ordinal={ordinal} />
            {name} <strong>{total(lines.filter(({ connection }) => connection === id))}</strong>
          </span>
        ))}
    </p>
  );
}
