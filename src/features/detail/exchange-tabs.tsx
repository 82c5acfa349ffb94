import { useState, type ReactElement } from 'react';
import { isCredentialHeader, isGrpc, sentHeaders } from '../../core/capture/headers';
import type { BlindSpot, Header } from '../../core/capture/records';
import type { ExchangeView, RowContext } from '../../core/engine/rows/detail';
import type { Finding } from '../../core/model/checks/findings';
import { statusLine } from '../../core/model/exchanges/exchange';
import { isUnfinished } from '../../core/model/operations/states';
import { byteSize, counted, duration, joined } from '../../core/model/phrases';
import { Badge } from '../../ui/format/badges';
import { Facts, type Fact } from '../../ui/format/facts';
import { secondsText } from '../../ui/format/units';
import { SCROLLABLE } from '../../ui/keyboard/conventions';
import styles from './detail.module.css';

const BLIND_SPOTS: Record<BlindSpot, string> = {
  gaps: 'whatever the file left out',
  requests: 'the request',
  preflights: 'CORS preflights',
  'redirect-hops': 'redirect hops',
  'unexposed-headers': 'response headers that CORS does not expose',
  'browser-headers': 'request headers that the browser adds',
};

interface ExchangeProps {
  exchange: ExchangeView;
  context: RowContext;
}

export function HeadersTab({ exchange, context }: ExchangeProps): ReactElement {
  const { request, response, close, blindSpots, route, grpcStatus } = exchange;
  if (context.ownHeaders || request.method === 'SEND') {
    return (
      <div className={styles.body} {...SCROLLABLE}>
        {context.ownHeaders ? (
          <HeaderList headers={context.ownHeaders} />
        ) : (
          <p className={styles.muted}>A message on a socket or on stdio has no headers.</p>
        )}
      </div>
    );
  }
  return (
    <div className={styles.body} {...SCROLLABLE}>
      <h3>
        {request.method} <code>{request.url}</code>
      </h3>
      <HeaderList
        headers={[...(response?.addedHeaders ?? []), ...sentHeaders(request, response)]}
        findings={context.findings}
      />
      <h3>
        {response || close
          ? joined(statusLine(exchange), grpcStatus && `gRPC ${grpcStatus}`)
          : 'No response yet'}
      </h3>
      {response?.redirectedTo && <p>Redirected to {response.redirectedTo}</p>}
      {response && <HeaderList headers={response.headers} findings={context.findings} />}
      {close?.trailers && (
        <>
          <h3>Trailers</h3>
          <HeaderList headers={close.trailers} />
        </>
      )}
      {response?.proxy && <p className={styles.muted}>Sent through the proxy {response.proxy}.</p>}
      {response?.isHttp2 && !isGrpc(request.headers) && (
        <p className={styles.muted}>
          Sent in HTTP/2, which has no Host or Connection header. The server had refused a first request and{' '}
          <code>OPTIONS *</code> in HTTP/1.1.
        </p>
      )}
      {response?.isInsecure && <p className={styles.muted}>The server’s certificate was not checked.</p>}
      {route === 'relay' && (
        <p className={styles.muted}>Recorded by the companion, so the browser hid no headers.</p>
      )}
      {blindSpots.length > 0 && (
        <p className={styles.muted}>
          Not observable: {blindSpots.map((spot) => BLIND_SPOTS[spot]).join(', ')}.
        </p>
      )}
    </div>
  );
}

/** Shows the Mcp-* headers above the body when a finding says that they disagree with it. */
export function MirroredHeaders({ exchange, context: { findings } }: ExchangeProps): ReactElement | false {
  if (!findings.some(({ header = '' }) => /^mcp-(method|name|param-)/i.test(header))) return false;
  return (
    <div className={styles.remark}>
      <HeaderList
        headers={exchange.request.headers.filter(([name]) => /^mcp-/i.test(name))}
        findings={findings}
      />
    </div>
  );
}

function HeaderList({ headers, findings = [] }: { headers: Header[]; findings?: Finding[] }): ReactElement {
  const isAtFault = (name: string): boolean =>
    findings.some(({ header }) => header?.toLowerCase() === name.toLowerCase());
  const facts = headers.map(([name, value]): Fact => [
    name,
    isCredentialHeader(name) ? (
      <Secret key={value} value={value} />
    ) : isAtFault(name) ? (
      <mark key={value}>{value}</mark>
    ) : (
      value
    ),
  ]);
  return (
    <div className={styles.headers}>
      <Facts facts={facts} />
    </div>
  );
}

/** Hides a credential until it is clicked, since screens get shared. */
function Secret({ value }: { value: string }): ReactElement {
  const [isShown, setIsShown] = useState(false);
  if (isShown) return <>{value}</>;
  return (
    <button type="button" className={styles.link} onClick={() => setIsShown(true)}>
      •••••• Reveal
    </button>
  );
}

const CLOSERS = { server: 'Ended by the server', client: 'Closed by the client', network: 'Connection lost' };

export function TimingTab({ exchange, context: { row, call } }: ExchangeProps): ReactElement {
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
