import { useAuditActions } from '../features/audit/use-audit-actions';
import { useCaptureActions } from '../features/captures/use-capture-actions';
import { useCompareActions } from '../features/compare/use-compare-actions';
import { useComposeActions } from '../features/compose/use-compose-actions';
import { useConnectActions } from '../features/connect/use-connect-actions';
import { useRowActions } from '../features/detail/use-row-actions';
import { useActions } from '../state/actions';
import { useActiveConnection, useHasConnected } from '../state/engine/queries';
import { focusPane, stepPane } from '../ui/keyboard/pane-focus';

/** Offers what can be done in panes and popovers, whether or not they have been loaded. */
export function Actions(): undefined {
  const isDisabled = !useActiveConnection();
  const hasConnected = useHasConnected();
  useActions('Go to', [
    { title: 'Go to the address', keys: 'e', run: () => focusPane('address') },
    { title: 'Go to the catalog', keys: 'l', isDisabled, run: () => focusPane('catalog') },
    { title: 'Go to the composer', keys: 'm', isDisabled, run: () => focusPane('composer') },
    { title: 'Go to the overview', keys: 'o', isDisabled: !hasConnected, run: () => focusPane('overview') },
    { title: 'Go to the timeline', keys: 't', run: () => focusPane('timeline') },
    { title: 'Go to the tasks', keys: 'w', run: () => focusPane('tasks') },
    { title: 'Go to the detail', keys: 'd', run: () => focusPane('detail') },
    { title: 'Next pane', keys: 'F6', run: () => stepPane(1) },
    { title: 'Previous pane', keys: 'Shift+F6', run: () => stepPane(-1) },
  ]);
  useConnectActions();
  useComposeActions();
  useRowActions();
  useCompareActions();
  useAuditActions();
  useCaptureActions();
}
