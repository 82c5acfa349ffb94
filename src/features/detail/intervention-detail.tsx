import { useState, type ReactElement } from 'react';
import type { RowContext } from '../../core/engine/rows/detail';
import type { MessageView } from '../../core/engine/rows/intervention-view';
import { byteSize, joined } from '../../core/model/phrases';
import { engine } from '../../state/engine/client';
import { useEngine } from '../../state/engine/queries';
import { ChangeList } from '../../ui/changes/change-list';
import { Facts } from '../../ui/format/facts';
import { SCROLLABLE } from '../../ui/keyboard/conventions';
import styles from './detail.module.css';
import { Bytes, factsOfLinks } from './payload-tabs';

const SENDERS = { out: 'client', in: 'server' };
const RECEIVERS = { out: 'server', in: 'client' };

/** What a tap did to a message: the difference first, then the original and what was delivered. */
export function InterventionDetail({ context }: { context: RowContext }): ReactElement | undefined {
  const { row, links, deliveries } = context;
  const [isRaw, setIsRaw] = useState(false);
  const view = useEngine(['intervention', row.row, deliveries], () => engine.intervention(row.row));
  if (!view) return undefined;
  const { deed, reason, original, delivered, changes } = view;
  return (
    <div className={styles.body} {...SCROLLABLE}>
      <label className={styles.toggle}>
        <input type="checkbox" checked={isRaw} onChange={(event) => setIsRaw(event.target.checked)} />
        Raw
      </label>
      <h3 className={styles.deed}>{deed}</h3>
      {changes && changes.count > 0 && <ChangeList list={changes} />}
      <Facts facts={[['Connection', row.connectionName], ['Reason', reason], ...factsOfLinks(links)]} />
      <Message title={`Original, from the ${SENDERS[original.dir]}`} view={original} isRaw={isRaw} />
      {delivered.map((message, index) => {
        const title = `Delivered to the ${RECEIVERS[message.dir]}`;
        return message.isUnchanged ? (
          <h3 key={index}>
            {title} <span className={styles.muted}>the same bytes</span>
          </h3>
        ) : (
          <Message key={index} title={title} view={message} isRaw={isRaw} />
        );
      })}
      {delivered.length === 0 && !/^(hold|delay|forward)/.test(view.kind) && <h3>Nothing was delivered</h3>}
    </div>
  );
}

function Message({ title, view, isRaw }: { title: string; view: MessageView; isRaw: boolean }): ReactElement {
  const { text, isCut, raw } = view;
  if (isRaw) return <Bytes title={title} view={raw} asHex={false} />;
  return (
    <>
      <h3>
        {title} <span className={styles.muted}>{joined(byteSize(raw.size), isCut && 'only its start')}</span>
      </h3>
      {text && <pre className={styles.bytes}>{text}</pre>}
    </>
  );
}
