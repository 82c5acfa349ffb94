import type { ReactElement } from 'react';
import type { ConnectionView } from '../../core/engine/connection-view';
import { RAW_ITEM, useCatalogSelection, valuesKey } from '../../state/catalog-selection';
import { Hint } from '../../ui/pane';
import { CallComposer } from './call-composer';
import { MessageComposer } from './message-composer';
import { RawComposer } from './raw-composer';

export function Composer({ connection }: { connection: ConnectionView }): ReactElement | undefined {
  const { shelf, item } = useCatalogSelection(connection);
  if (connection.isObserved && connection.phase === 'recorded')
    return <Hint>This is another client’s traffic, as it was recorded.</Hint>;
  if (connection.isObserved) {
    return (
      <Hint>
        Another client does the asking here. You can cancel, answer or steer an A2A task that it starts, in
        the task’s card.
      </Hint>
    );
  }
  if (shelf === 'skills') return <MessageComposer connection={connection} skill={item} />;
  if (item === RAW_ITEM) return <RawComposer connection={connection} />;
  if (!item?.call) return undefined;
  const draftKey = valuesKey(connection.place, item);
  return (
    <CallComposer key={draftKey} connection={connection} draftKey={draftKey} item={item} call={item.call} />
  );
}
