import { useState, type ReactElement } from 'react';
import type { BytesView, ExchangeView, PayloadView } from '../../core/engine/rows/detail';
import type { RowView } from '../../core/engine/rows/row-view';
import { byteSize, joined } from '../../core/model/phrases';
import { engine } from '../../state/engine/client';
import { useEngine } from '../../state/engine/queries';
import { LIVE } from '../../state/engine/query-client';
import styles from './detail.module.css';

interface RawTabProps {
  payload: PayloadView | null;
  row: RowView;
  exchange: ExchangeView;
}

export function RawTab({ payload, row, exchange }: RawTabProps): ReactElement {
  const [asHex, setAsHex] = useState(false);
  const isReceived = row.from === 'server';
  return (
    <div className={styles.body}>
      <label className={styles.toggle}>
        <input type="checkbox" checked={asHex} onChange={(event) => setAsHex(event.target.checked)} />
        Hex
      </label>
      {payload && <Bytes title={isReceived ? 'As received' : 'As sent'} view={payload.raw} asHex={asHex} />}
      {!isReceived && <Response row={row.row} isOpen={!exchange.close} asHex={asHex} />}
    </div>
  );
}

function Response({
  row,
  isOpen,
  asHex,
}: {
  row: number;
  isOpen: boolean;
  asHex: boolean;
}): ReactElement | undefined {
  const tail = useEngine([LIVE, 'response', row], () => engine.responseTail(row));
  return tail ? (
    <Bytes title={isOpen ? 'Response so far' : 'Response'} view={tail} asHex={asHex} />
  ) : undefined;
}

function Bytes({ title, view, asHex }: { title: string; view: BytesView; asHex: boolean }): ReactElement {
  const { bytes, start, size } = view;
  const part = bytes.length < size && `the ${start > 0 ? 'last' : 'first'} ${byteSize(bytes.length)}`;
  return (
    <>
      <h3>
        {title} <span className={styles.muted}>{joined(byteSize(size), part)}</span>
      </h3>
      {size > 0 && <pre className={styles.bytes}>{asHex ? hexDump(bytes, start) : visibleText(bytes)}</pre>}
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
