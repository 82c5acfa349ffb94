import type { ReactElement } from 'react';
import type { ExchangeView, RowContext } from '../../core/engine/rows/detail';
import { isUnfinished } from '../../core/model/operations/states';
import { byteSize, counted, duration, joined } from '../../core/model/phrases';
import { Badge } from '../../ui/format/badges';
import { Facts } from '../../ui/format/facts';
import { secondsText } from '../../ui/format/units';
import { SCROLLABLE } from '../../ui/keyboard/conventions';
import styles from './detail.module.css';

const CLOSERS = { server: 'Ended by the server', client: 'Closed by the client', network: 'Connection lost' };

export function TimingTab({
  exchange,
  context: { row, call },
}: {
  exchange: ExchangeView;
  context: RowContext;
}): ReactElement {
  const { request, response, firstByteAt, close, size, chunkCount, eventCount } = exchange;
  const milestones: [string, number | undefined][] = [
    ['Response headers', response?.at],
    ['First byte', firstByteAt],
    ['This row', row.from === 'server' ? row.at : undefined],
    [close ? CLOSERS[close.by] : '', close?.at],
  ];
  const known = milestones.flatMap(([name, at]) =>
    at === undefined ? [] : [{ name, elapsed: at - request.at }],
  );
  const longest = Math.max(...known.map(({ elapsed }) => elapsed), 1);
  return (
    <div className={styles.body} {...SCROLLABLE}>
      {call && !isUnfinished(call.state) && (
        <h3>
          The whole call: {duration(call.duration)} <Badge word={call.state} />
        </h3>
      )}
      <h3>From the request, sent at {secondsText(request.at)} s</h3>
      <Facts
        facts={known.map(({ name, elapsed }) => [
          name,
          <div key={name} className={styles.moment}>
            <span>
              <span style={{ width: `${(elapsed / longest) * 100}%` }} />
            </span>
            <code>{elapsed.toFixed(1)} ms</code>
          </div>,
        ])}
      />
      <p className={styles.muted}>
        {joined(
          !close && 'Still open',
          `${byteSize(size)} in ${counted(chunkCount, 'chunk')}`,
          counted(eventCount, 'frame'),
        )}
      </p>
    </div>
  );
}
