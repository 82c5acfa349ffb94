import type { ReactElement } from 'react';
import { useView } from '../../state/view';
import { onDemand } from '../../ui/layout/on-demand';
import { Hint, Pane } from '../../ui/layout/pane';

const RowDetail = onDemand(async () => (await import('./row-detail')).RowDetail);

export function Detail(): ReactElement {
  const row = useView((view) => view.selectedRow);
  if (row !== undefined) return <RowDetail row={row} />;
  return (
    <Pane title="Detail">
      <Hint>Select a row to see its JSON, its bytes, its headers and its timing.</Hint>
    </Pane>
  );
}
