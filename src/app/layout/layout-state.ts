import { create } from 'zustand';
import type { ConnectionView } from '../../core/engine/connections/view';
import { useWorkspace } from '../../state/captures';
import { useCompanion } from '../../state/connections/companion';
import { setDraft, useDraft } from '../../state/drafts/drafts';
import { activeAmong, useConnectionsOrNone } from '../../state/engine/queries';
import { useView } from '../../state/view';
import { focusedPane } from '../../ui/keyboard/pane-focus';
import { restorePanes, type LayoutPane } from '../../ui/layout/maximised';

export const LAYOUT_NAMES = ['Build', 'Watch'] as const;
export type Layout = (typeof LAYOUT_NAMES)[number];

/** The views that both layouts show above the timeline. */
export type Overview = 'Lanes' | 'Sequence' | 'Statistics' | 'Findings' | 'Audit' | 'Review' | 'Compare';
export type Tab = Overview | 'Timeline' | 'Result' | 'Conversation';

/**
 * The layout in use, and a function that chooses one. The choice for your own calls is remembered apart from that for
 * taps and files, so that looking at Watch and going back does not make Build the layout of every tap.
 */
export function useLayout(): [Layout, (layout: Layout) => void] {
  const connections = useConnectionsOrNone();
  const { id, isFromFile } = useWorkspace();
  // A tap's capture opens a moment after the page has paired.
  const isTap = useCompanion(
    ({ hello, tapCapture = id }) => !!hello?.taps.length && hello.targets.length === 0 && tapCapture === id,
  );
  const own = connections.filter(({ isObserved }) => !isObserved);
  const isWatching = isFromFile
    ? !own.some(({ phase }) => phase === 'connected' || phase === 'reconnecting' || phase === 'lost')
    : own.length === 0 && (isTap || connections.length > 0);
  const key = isWatching ? 'layout for taps and files' : 'layout';
  const [stored] = useDraft<unknown>(key, undefined);

  function choose(layout: Layout): void {
    restorePanes();
    openTabOf(focusedPane());
    setDraft(key, layout);
  }
  return [LAYOUT_NAMES.find((name) => name === stored) ?? (isWatching ? 'Watch' : 'Build'), choose];
}

/** The agent whose conversation is shown, and whether it is the connection in use. */
export function useAgent(): { agent: ConnectionView | undefined; isChat: boolean } {
  const connections = useConnectionsOrNone();
  const picked = useView((view) => view.connection);
  const active = activeAmong(connections, picked);
  const agents = connections.filter(({ identity }) => identity?.protocol === 'a2a');
  const agent = agents.find((connection) => connection === active) ?? agents.at(-1);
  return { agent, isChat: !!agent && agent === (active ?? connections.at(-1)) };
}

/** Both layouts share the open overview. Each may have a tab of its own in front of that. */
interface OpenTabs {
  overview: Overview;
  Build: 'Timeline' | undefined;
  Watch: 'Result' | 'Conversation' | undefined;
}

export const useOpenTabs = create<OpenTabs>(() => ({
  overview: 'Lanes',
  Build: 'Timeline',
  Watch: undefined,
}));

export function openTab(tab: Tab): void {
  if (tab === 'Timeline') useOpenTabs.setState({ Build: tab });
  else if (tab === 'Result' || tab === 'Conversation') useOpenTabs.setState({ Watch: tab });
  else useOpenTabs.setState({ overview: tab, Build: undefined, Watch: undefined });
}

/** Opens the tab that a pane is behind in Watch, if it has one. */
export function openTabOf(pane: LayoutPane | undefined): void {
  if (pane === 'result') openTab('Result');
  if (pane === 'conversation') openTab('Conversation');
}

export function useOpenTab(layout: Layout): Tab {
  const { overview, [layout]: front } = useOpenTabs();
  const { agent } = useAgent();
  return front === 'Conversation' && !agent ? overview : (front ?? overview);
}

useWorkspace.subscribe((now, before) => {
  if (now.generation === before.generation) return;
  useOpenTabs.setState(useOpenTabs.getInitialState());
  restorePanes();
});
