import type { ReactElement } from 'react';
import type { ConnectionView } from '../../core/engine/connection-view';
import { useCatalogSelection } from '../../state/catalog-selection';
import { CallComposer } from './call-composer';
import { MessageComposer } from './message-composer';

export function Composer({ connection }: { connection: ConnectionView }): ReactElement | undefined {
  const { kind, item } = useCatalogSelection(connection);
  if (kind === 'skills') return <MessageComposer connection={connection} skill={item} />;
  if (!item?.call) return undefined;
  const draftKey = `${connection.id}/${item.call.method}/${item.call.params}`;
  return (
    <CallComposer
      key={draftKey}
      connection={connection.id}
      draftKey={draftKey}
      item={item}
      call={item.call}
    />
  );
}
