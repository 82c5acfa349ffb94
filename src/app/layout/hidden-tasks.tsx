import type { ReactElement } from 'react';
import { engine } from '../../state/engine/client';
import { useEngine } from '../../state/engine/queries';
import { LIVE } from '../../state/engine/query-client';
import { useView } from '../../state/view';
import { CommandButton } from '../../ui/commands/command-button';
import { useMaximised } from '../../ui/layout/maximised';
import { useLayout, useOpenTab } from './layout-state';

/** Stands in for the cards that wait for an answer, while a maximised pane covers them. */
export function HiddenTasks(): ReactElement | undefined {
  const isCovered = useMaximised((pane) => pane !== undefined && pane !== 'tasks');
  const { count = 0 } = useEngine([LIVE, 'waiting'], () => engine.waiting()) ?? {};
  if (!isCovered || count === 0) return undefined;
  return (
    <CommandButton command="go.tasks" variant="attention">
      {count} {count === 1 ? 'needs' : 'need'} you
    </CommandButton>
  );
}

/** The same for an app's request, while Result is covered or behind a tab. */
export function HiddenApproval(): ReactElement | undefined {
  const [layout] = useLayout();
  const isBehindTab = useOpenTab(layout) !== 'Result' && layout === 'Watch';
  const isCovered = useMaximised((pane) => pane !== undefined && pane !== 'result');
  const isAsking = useView((view) => view.isAppAsking);
  if (!isAsking || !(isCovered || isBehindTab)) return undefined;
  return (
    <CommandButton command="go.result" variant="attention">
      App needs you
    </CommandButton>
  );
}
