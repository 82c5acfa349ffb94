import { useState, type ReactElement } from 'react';
import { isCredentialHeader } from '../../core/capture/headers';
import type { BlindSpot, Header } from '../../core/capture/records';
import type { ExchangeView } from '../../core/engine/detail';
import { statusLine } from '../../core/model/exchange';
import { Facts, type Fact } from '../../ui/facts';
import styles from './detail.module.css';

const BLIND_SPOTS: Record<BlindSpot, string> = {
  preflights: 'CORS preflights',
  'redirect-hops': 'redirect hops',
  'unexposed-headers': 'response headers that CORS does not expose',
  'browser-headers': 'request headers that the browser adds',
};

export function HeadersTab({ exchange }: { exchange: ExchangeView }): ReactElement {
  const { request, response, close, blindSpots } = exchange;
  return (
    <div className={styles.body}>
      <h3>
        {request.method} <code>{request.url}</code>
      </h3>
      <HeaderList headers={request.headers} />
      <h3>{response || close ? statusLine(exchange) : 'No response yet'}</h3>
      {response?.redirectedTo && <p>Redirected to {response.redirectedTo}</p>}
      {response && <HeaderList headers={response.headers} />}
      {blindSpots.length > 0 && (
        <p className={styles.muted}>
          Not observable from a page: {blindSpots.map((spot) => BLIND_SPOTS[spot]).join(', ')}.
        </p>
      )}
    </div>
  );
}

function HeaderList({ headers }: { headers: Header[] }): ReactElement {
  const facts = headers.map(([name, value]): Fact => [
    name,
    isCredentialHeader(name) ? <Secret key={value} value={value} /> : value,
  ]);
  return (
    <div className={styles.headers}>
      <Facts facts={facts} />
    </div>
  );
}

/** Screens get shared. */
function Secret({ value }: { value: string }): ReactElement {
  const [isShown, setIsShown] = useState(false);
  if (isShown) return <>{value}</>;
  return (
    <button type="button" className={styles.link} onClick={() => setIsShown(true)}>
      •••••• Reveal
    </button>
  );
}
