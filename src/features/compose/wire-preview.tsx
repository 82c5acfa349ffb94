import type { ReactElement } from 'react';
import { isCredentialHeader } from '../../core/capture/headers';
import { prettyPrint } from '../../core/json/text';
import { usePreview } from '../../state/queries';
import styles from './composer.module.css';

interface WirePreviewProps {
  connection: string;
  method: string;
  params: string;
}

export function WirePreview({ connection, method, params }: WirePreviewProps): ReactElement | undefined {
  const request = usePreview(connection, method, params);
  if (!request) return undefined;
  const headers = request.headers.map(
    ([name, value]) => `${name}: ${isCredentialHeader(name) ? '••••••' : value}`,
  );
  return (
    <div className={styles.body}>
      <pre className={styles.head}>{[`${request.method} ${request.url}`, ...headers].join('\n')}</pre>
      <pre>{prettyPrint(new TextDecoder().decode(request.body))}</pre>
    </div>
  );
}
