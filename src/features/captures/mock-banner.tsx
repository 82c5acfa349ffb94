import { Play } from 'lucide-react';
import type { ReactElement } from 'react';
import type { Example, MockView } from '../../core/mock/examples';
import { useActiveConnection } from '../../state/engine/queries';
import { useRunner } from '../../state/engine/use-runner';
import { mockDownload, runExample } from '../../state/mocks/actions';
import { useMocks } from '../../state/mocks/store';
import { OfferButton, useOffer } from '../../ui/commands/offers';
import { Button } from '../../ui/controls/button';
import { Problem } from '../../ui/layout/pane';
import { Strip } from '../../ui/layout/strip';
import styles from './mock-banner.module.css';

/** Says that the server in use is a recording, and what it can answer. */
export function MockBanner(): ReactElement | undefined {
  const { served, offered, starting } = useMocks();
  const connection = useActiveConnection();
  if (offered) return <LinkQuestion url={offered} />;
  if (starting) return <Strip>Starting the mock…</Strip>;
  const host = connection && new URL(connection.address).host;
  const mock = served.find(({ address }) => new URL(address).host === host);
  return mock && connection?.phase === 'connected' ? (
    <RecordedCalls key={connection.id} mock={mock} connection={connection.id} />
  ) : undefined;
}

function LinkQuestion({ url }: { url: URL }): ReactElement {
  return (
    <Strip isWarning>
      <span>
        This link asks to fetch a capture from <strong>{url.host}</strong>, and play it as a mock in a new
        capture: <span className={styles.address}>{url.href}</span>
      </span>
      <OfferButton variant="primary" offer="Fetch the link’s capture" onClick={() => mockDownload(url)}>
        Fetch it
      </OfferButton>
      <Button onClick={() => useMocks.setState({ offered: undefined })}>Not now</Button>
    </Strip>
  );
}

function RecordedCalls({ mock, connection }: { mock: MockView; connection: string }): ReactElement {
  const { run, error } = useRunner();
  const { examples, remarks } = mock;
  return (
    <Strip>
      <span>
        <strong>Mock.</strong> It runs in this page, and answers only what was recorded
        {examples.length > 0 ? ':' : '.'}
      </span>
      {examples.length > 0 && (
        <ul aria-label="Recorded calls" className={styles.examples}>
          {examples.map((example, index) => (
            <RecordedCall
              key={index}
              example={example}
              onRun={() => run(() => runExample(connection, example))}
            />
          ))}
        </ul>
      )}
      {remarks.length > 0 && <span className={styles.aside}>{remarks.join(' ')}</span>}
      <Problem>{error}</Problem>
    </Strip>
  );
}

/** What the visitor must do next, to stay within the recording. */
function hintFor({ replies, isUnfinished }: Example): string | undefined {
  if (replies.length === 0) return isUnfinished ? 'then cancel it' : undefined;
  return `${isUnfinished ? 'steer with' : 'answer'} ${replies.map((reply) => `“${reply}”`).join(' or ')}`;
}

function RecordedCall({ example, onRun }: { example: Example; onRun: () => void }): ReactElement {
  const { label } = example;
  const hint = hintFor(example);
  useOffer(`Run the recorded call ${label}`, onRun);
  return (
    <li>
      <Button onClick={onRun}>
        <Play size={11} />
        {label}
      </Button>
      {hint && <span className={styles.aside}>{hint}</span>}
    </li>
  );
}
