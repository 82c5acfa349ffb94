import { useState, type ReactElement } from 'react';
import type { BytesView, ExchangeView, PayloadView } from '../../core/engine/rows/detail';
import type { RowView } from '../../core/engine/rows/row-view';
import { byteSize, joined } from '../../core/model/phrases';
import { useResponseTail } from '../../state/engine/queries';
import { hexDump, visibleText } from './byte-text';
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
  const tail = useResponseTail(row);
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
