import { useActions } from '../../state/actions';
import { compareCatalogs, compareRow, stopComparing, useCompare } from '../../state/compare';
import { useHasConnected } from '../../state/engine/queries';
import { useView } from '../../state/view';

export function useCompareActions(): void {
  const hasRow = useView((view) => view.selectedRow !== undefined);
  const hasConnected = useHasConnected();
  const isComparing = useCompare(({ compared }) => compared !== undefined);
  useActions('Compare', [
    {
      title: 'Compare the selected row',
      keys: 'c',
      isDisabled: !hasRow,
      run: () => compareRow(useView.getState().selectedRow!),
    },
    { title: 'Compare catalogs', keys: 'Shift+C', isDisabled: !hasConnected, run: compareCatalogs },
    { title: 'Stop comparing', keys: 'q', isDisabled: !isComparing, run: stopComparing },
  ]);
}
