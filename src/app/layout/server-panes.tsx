/** The panes that need a connection, which load together. */
import type { ReactElement } from 'react';
import type { ConnectionView } from '../../core/engine/connections/view';
import { Catalog } from '../../features/server/catalog';
import { ConnectionPanel } from '../../features/server/connection-panel';

export { Composer } from '../../features/compose/composer';
export { Conversation } from '../../features/conversation/conversation';

export function ServerPane({ connection }: { connection: ConnectionView }): ReactElement {
  return (
    <>
      <ConnectionPanel connection={connection} />
      <Catalog connection={connection} />
    </>
  );
}
