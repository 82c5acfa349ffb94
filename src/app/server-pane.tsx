import type { ReactElement } from 'react';
import type { ConnectionView } from '../core/engine/connections/view';
import { Composer } from '../features/compose/composer';
import { Catalog } from '../features/server/catalog';
import { ConnectionPanel } from '../features/server/connection-panel';
import styles from './app.module.css';

/** What the server offers, and the composer to use it with. */
export function ServerPane({ connection }: { connection: ConnectionView }): ReactElement {
  return (
    <>
      <ConnectionPanel connection={connection} />
      <div className={styles.catalog}>
        <Catalog connection={connection} />
      </div>
      <Composer connection={connection} />
    </>
  );
}
