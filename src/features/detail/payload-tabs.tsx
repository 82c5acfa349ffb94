import type { ReactElement } from 'react';
import type { BytesView, PayloadView, RowContext } from '../../core/engine/rows/detail';
import { parsePath } from '../../core/json/path';
import { byteSize, counted, joined } from '../../core/model/phrases';
import { engine } from '../../state/engine/client';
import { useEngine, type RowDetails } from '../../state/engine/queries';
import { LIVE } from '../../state/engine/query-client';
import { revealRow, useRevealedPath } from '../../state/view';
import { AnsiText } from '../../ui/format/ansi-text';
import { Badge } from '../../ui/format/badges';
import { Facts, type Fact } from '../../ui/format/facts';
import { PartList } from '../../ui/format/part-list';
import { JsonEditor } from '../../ui/json-editor/json-editor';
import { SCROLLABLE } from '../../ui/keyboard/conventions';
import { Problem } from '../../ui/layout/pane';
import styles from './detail.module.css';

interface PayloadProps {
  payload: PayloadView;
  context: RowContext;
}

export function JsonTab({ payload, context: { findings, row } }: PayloadProps): ReactElement {
  const { text, isJson, isTerminalText, isCut, problem, remarks = [], raw } = payload;
  const shownPath = useRevealedPath();
  const underlines = findings.flatMap(({ path, level, message }) =>
    path === undefined ? [] : [{ path: parsePath(path), level, message }],
  );
  return (
    <>
      {(problem || isCut || remarks.length > 0) && (
        <div className={styles.remark}>
          {remarks.map((remark, index) => (
            <p key={index} className={index === 0 ? styles.muted : undefined}>
              {remark}
            </p>
          ))}
          {problem && row.isExpected ? <p>{row.summary}</p> : <Problem>{problem}</Problem>}
          {isCut && (
            <p>Only the start of {byteSize(raw.size)} is shown. Find, Copy and Save use all of it.</p>
          )}
        </div>
      )}
      {isJson ? (
        <JsonEditor
          label="JSON of the selected row"
          value={text}
          underlines={underlines}
          shownPath={shownPath}
        />
      ) : (
        <pre className={styles.body} {...SCROLLABLE}>
          {isTerminalText ? <AnsiText text={text} /> : text}
        </pre>
      )}
    </>
  );
}

export function RenderedTab({ payload, context }: PayloadProps): ReactElement {
  const { parts, omitted } = payload.rendered;
  if (parts.length + omitted === 0) return <RowSummary context={context} />;
  return (
    <div className={styles.body} {...SCROLLABLE}>
      <PartList parts={parts} />
      {omitted > 0 && (
        <p className={styles.muted}>And {counted(omitted, 'more character')}. Save gives all of it.</p>
      )}
    </div>
  );
}

export const factsOfLinks = (links: RowContext['links']): Fact[] =>
  links.map(({ relation, row: link }): Fact => [
    relation,
    <button key={link.row} type="button" className={styles.link} onClick={() => revealRow(link.row)}>
      <code>{link.label}</code> {link.summary}
    </button>,
  ]);

/** Shown for a row without a payload: what happened, and its related rows. */
export function RowSummary({ context: { row, action, links } }: { context: RowContext }): ReactElement {
  const outcome = action && (
    <>
      <Badge word={action.outcome} /> {action.detail}
    </>
  );
  return (
    <div className={styles.body} {...SCROLLABLE}>
      <h3>{row.label}</h3>
      <p>{row.summary || 'It has no body.'}</p>
      <Facts facts={[['Connection', row.connectionName], ['Outcome', outcome], ...factsOfLinks(links)]} />
    </div>
  );
}

interface RawTabProps extends Omit<RowDetails, 'isCurrent'> {
  asHex: boolean;
  onHex: (asHex: boolean) => void;
}

export function RawTab({ payload, context: { row, exchange }, asHex, onHex }: RawTabProps): ReactElement {
  const isReceived = row.from === 'server';
  const tail = useEngine([LIVE, 'response', row.row], async () =>
    isReceived ? null : engine.responseTail(row.row),
  );
  return (
    <div className={styles.body}>
      <label className={styles.toggle}>
        <input type="checkbox" checked={asHex} onChange={(event) => onHex(event.target.checked)} />
        Hex
      </label>
      {payload && <Bytes title={isReceived ? 'As received' : 'As sent'} view={payload.raw} asHex={asHex} />}
      {!isReceived && tail && (
        <Bytes title={exchange?.close ? 'Response' : 'Response so far'} view={tail} asHex={asHex} />
      )}
    </div>
  );
}

export function Bytes({
  title,
  view,
  asHex,
}: {
  title: string;
  view: BytesView;
  asHex: boolean;
}): ReactElement {
  const { bytes, start, size } = view;
  const part = bytes.length < size && `the ${start > 0 ? 'last' : 'first'} ${byteSize(bytes.length)}`;
  return (
    <>
      <h3>
        {title} <span className={styles.muted}>{joined(byteSize(size), part)}</span>
      </h3>
      {size > 0 && (
        <pre className={styles.bytes} data-hex={asHex}>
          {asHex ? hexDump(bytes, start) : visibleText(bytes)}
        </pre>
      )}
    </>
  );
}

const BYTES_PER_LINE = 8;
const CONTROL_PICTURES = 0x2400;

/** Text in which control characters show, since a stray CR or a missing blank line is often the bug. */
function visibleText(bytes: Uint8Array): string {
  const text = new TextDecoder('utf-8', { ignoreBOM: true }).decode(bytes);
  return text.replace(/[^ -~\u0080-\ufefe\uff00-\uffff]/g, (character) => {
    if (character === '\n') return '↵\n';
    if (character === '\ufeff') return '‹BOM›';
    return character === '\x7f' ? '␡' : String.fromCharCode(CONTROL_PICTURES + character.charCodeAt(0));
  });
}

function hexDump(bytes: Uint8Array, start: number): string {
  const lines: string[] = [];
  for (let offset = 0; offset < bytes.length; offset += BYTES_PER_LINE) {
    const line = [...bytes.subarray(offset, offset + BYTES_PER_LINE)];
    const hex = line.map((byte) => byte.toString(16).padStart(2, '0')).join(' ');
    const ascii = line
      .map((byte) => (byte >= 0x20 && byte < 0x7f ? String.fromCharCode(byte) : '·'))
      .join('');
    lines.push(
      `${(start + offset).toString(16).padStart(6, '0')}  ${hex.padEnd(BYTES_PER_LINE * 3)} ${ascii}`,
    );
  }
  return lines.join('\n');
}
