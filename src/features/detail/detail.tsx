import type { ReactElement } from 'react';
import { useRowDetails } from '../../state/engine/queries';
import { useView } from '../../state/view';
import { onDemand } from '../../ui/layout/on-demand';
import { Hint, Pane } from '../../ui/layout/pane';
import { useRowCommands } from './use-row-commands';

const RowDetail = onDemand(async () => (await import('./row-detail')).RowDetail);

export function Detail(): ReactElement {
  const row = useView((view) => view.selectedRow);
  if (row !== undefined) return <SelectedRow row={row} />;
  return (
    <Pane name="detail" title="Detail">
      <Hint>Select a row to see its JSON, its bytes, its headers and its timing.</Hint>
    </Pane>
  );
}

/** The commands are registered here, so that their shortcuts work while `RowDetail` is still loading. */
function SelectedRow({ row }: { row: number }): ReactElement | undefined {
  const details = useRowDetails(row);
  useRowCommands(details);
  return details && <RowDetail row={row} details={details} />;
}
