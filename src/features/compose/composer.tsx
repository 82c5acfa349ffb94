import type { ReactElement } from 'react';
import type { ConnectionView } from '../../core/engine/connections/view';
import { oneLine } from '../../core/model/phrases';
import { RAW_ITEM, useCatalogSelection, valuesKey } from '../../state/compose/catalog-selection';
import { Hint } from '../../ui/layout/pane';
import { CallComposer } from './call-composer';
import { MessageComposer } from './message-composer';
import { RawComposer } from './raw-composer';

/** Shows the composer that suits the catalog's selected item: a call, an A2A message or a raw request. */
export function Composer({ connection }: { connection: ConnectionView }): ReactElement | undefined {
  const { tab, item, missing, search, pick } = useCatalogSelection(connection);
  if (connection.isObserved && connection.phase === 'recorded')
    return <Hint>This is another client’s traffic, as it was recorded.</Hint>;
  if (connection.isObserved) {
    return (
      <Hint>
        This is a tap, so another client sends the requests. You can still cancel, answer or steer its A2A
        tasks from their cards.
      </Hint>
    );
  }
  if (tab === 'skills') return <MessageComposer connection={connection} skill={item} />;
  if (item === RAW_ITEM) return <RawComposer connection={connection} />;
  if (!item?.call) {
    if (connection.isLoadingCatalog || !(missing ?? search)) return undefined;
    return (
      <form aria-label="Composer" data-pane="composer">
        <Hint>
          {missing ? `${oneLine(missing)} is not in the list now. Pick another.` : 'Nothing is selected.'}
        </Hint>
      </form>
    );
  }
  const draftKey = valuesKey(connection.place, item);
  return (
    <CallComposer
      key={draftKey}
      connection={connection}
      draftKey={draftKey}
      item={item}
      call={item.call}
      // An item that a search or the list's order selected counts as picked once its form is used.
      onUse={() => pick(item)}
    />
  );
}
