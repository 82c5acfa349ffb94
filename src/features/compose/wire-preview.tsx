import type { ReactElement } from 'react';
import { isCredentialHeader } from '../../core/capture/headers';
import type { RequestView } from '../../core/engine/operations/raw';
import { prettyPrint } from '../../core/json/text';
import { clip } from '../../core/model/phrases';
import { useEngineOrProblem } from '../../state/engine/queries';
import { LIVE } from '../../state/engine/query-client';
import { SCROLLABLE } from '../../ui/keyboard/conventions';
import { Problem } from '../../ui/layout/pane';
import styles from './composer.module.css';

const MAX_CHARACTERS = 20_000;

interface WirePreviewProps {
  /** What the request depends on. */
  of: unknown[];
  ask: () => Promise<RequestView>;
}

export function WirePreview({ of, ask }: WirePreviewProps): ReactElement {
  const { data: request, problem } = useEngineOrProblem([LIVE, 'preview', ...of], ask);
  const headers =
    request?.headers.map(([name, value]) => `${name}: ${isCredentialHeader(name) ? '••••••' : value}`) ?? [];
  return (
    <div className={styles.body} {...SCROLLABLE}>
      <Problem>{problem}</Problem>
      {request && (
        <pre className={styles.head}>{[`${request.method} ${request.url}`, ...headers].join('\n')}</pre>
      )}
      {request && <pre>{prettyPrint(clip(new TextDecoder().decode(request.body), MAX_CHARACTERS))}</pre>}
    </div>
  );
}
