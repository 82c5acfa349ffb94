import { useRef, useState, type ReactElement, useEffect, useEffectEvent } from 'react';
import { flushSync } from 'react-dom';
import { Group, Panel, Separator, usePanelRef } from 'react-resizable-panels';
import { FindingCounts, Findings } from '../features/audit/findings';
import { CapturesPopover } from '../features/captures/captures-popover';
import { ExportPopover } from '../features/captures/export-popover';
import { Welcome } from '../features/connect/welcome';
import { Lanes } from '../features/lanes/lanes';
import { Timeline } from '../features/timeline/timeline';
import { useActions } from '../state/actions';
import { useCompare } from '../state/compare';
import { useHasConnected } from '../state/engine/queries';
import { revealRow, useView } from '../state/view';
import { Tabs } from '../ui/controls/tabs';
import { findPane, focusPane } from '../ui/keyboard/pane-focus';
import { ErrorBoundary } from '../ui/layout/error-boundary';
import { onDemand } from '../ui/layout/on-demand';
import { useOnResize } from '../ui/layout/use-size';
import { find } from '../ui/screen-controls';
import styles from './app.module.css';
import { Area, Guarded } from './boundaries';

const Sequence = onDemand(async () => (await import('../features/sequence/sequence')).Sequence);
const Statistics = onDemand(async () => (await import('../features/statistics/statistics')).Statistics);
const Audit = onDemand(async () => (await import('../features/audit/audit')).Audit);
const Compare = onDemand(async () => (await import('../features/compare/compare')).Compare);

/** Each with the height that suits it. None grows with its content, so that the rows below never move. */
const OVERVIEWS = {
  Lanes: { View: Lanes, height: 182 },
  Sequence: { View: Sequence, height: '55%' },
  Statistics: { View: Statistics, height: '42%' },
  Findings: { View: Findings, height: '38%' },
  Audit: { View: Audit, height: '66%' },
  Compare: { View: Compare, height: '50%' },
};

type Overview = keyof typeof OVERVIEWS;

/** Those that are always there. */
const TABS = (Object.keys(OVERVIEWS) as Overview[]).filter((tab) => tab !== 'Compare');

/** The timeline, under a view that links into it. */
export function MiddlePane(): ReactElement {
  const hasConnected = useHasConnected();
  const [overview, setOverview] = useState<Overview>('Lanes');
  const panel = usePanelRef();
  const { View } = OVERVIEWS[overview];

  // A banner takes its room from the overview first, which gets it back unless the user has given it a height.
  const group = useRef<HTMLDivElement>(null);
  const wasDragged = useRef(false);
  useOnResize(group, ({ height }) => {
    if (height > 0 && !wasDragged.current) panel.current?.resize(OVERVIEWS[overview].height);
  });

  function show(next: Overview): void {
    void keepRowInView();
    setOverview(next);
    panel.current?.resize(OVERVIEWS[next].height);
  }

  function showByKey(next: Overview): void {
    const movesFocus = next !== overview && findPane('overview')?.contains(document.activeElement);
    flushSync(() => show(next));
    if (movesFocus) focusPane('overview');
  }

  useActions(
    'Overview',
    TABS.map((tab, index) => ({
      title: `Show ${tab}`,
      keys: `${index + 1}`,
      isDisabled: !hasConnected,
      run: () => showByKey(tab),
    })),
  );
  const isComparing = useCompareTab((isWanted) => {
    if (isWanted !== (overview === 'Compare')) show(isWanted ? 'Compare' : 'Lanes');
  });

  return (
    <Group
      orientation="vertical"
      elementRef={group}
      onLayoutChanged={(_, { isUserInteraction }) => (wasDragged.current ||= isUserInteraction)}
    >
      {hasConnected && (
        <>
          <Panel
            panelRef={panel}
            defaultSize={OVERVIEWS.Lanes.height}
            minSize={32}
            groupResizeBehavior="preserve-pixel-size"
          >
            <div className={styles.area}>
              <Tabs
                label="Overview"
                tabs={isComparing || overview === 'Compare' ? [...TABS, 'Compare' as const] : TABS}
                value={overview}
                onChange={show}
                renderTab={(tab) =>
                  tab === 'Findings' ? (
                    <ErrorBoundary fallback={() => tab}>
                      <FindingCounts />
                    </ErrorBoundary>
                  ) : (
                    tab
                  )
                }
              >
                <Area key={overview}>
                  <View />
                </Area>
              </Tabs>
            </div>
          </Panel>
          <Separator aria-label="Height of the overview" className={styles.separator} />
        </>
      )}
      <Panel minSize={200}>
        <Area>
          <Timeline
            whenEmpty={<Welcome />}
            actions={
              <>
                <Guarded name="Export">
                  <ExportPopover />
                </Guarded>
                <CapturesPopover />
              </>
            }
          />
        </Area>
      </Panel>
    </Group>
  );
}

/** Whether there is a Compare tab. `onChange` is told when it is asked for, and when it goes. */
export function useCompareTab(onChange: (isWanted: boolean) => void): boolean {
  const tell = useEffectEvent(onChange);
  useEffect(
    () =>
      useCompare.subscribe((now, before) => {
        if (now.requests !== before.requests) tell(true);
        if (now.compared || !before.compared) return;
        if (document.activeElement?.closest('section[aria-label="Compare"], [aria-label="Overview"]'))
          focusPane('timeline');
        tell(false);
      }),
    [],
  );
  return useCompare(({ compared }) => compared !== undefined);
}

/** The list takes this many to learn of its new height and to scroll by it. */
const SETTLING_FRAMES = 4;

function isSelectedRowInView(): boolean {
  const row = find('[aria-label="Timeline"] [role="row"][aria-selected="true"]');
  if (!row) return false;
  const { top, bottom } = row.getBoundingClientRect();
  const list = row.closest('[role="rowgroup"]')!.getBoundingClientRect();
  return top >= list.top - 1 && bottom <= list.bottom + 1;
}

/** Call it before the timeline is resized. A selected row that is in view comes back if it is pushed out. */
export async function keepRowInView(): Promise<void> {
  if (!isSelectedRowInView()) return;
  const row = useView.getState().selectedRow!;
  for (let frame = 0; frame < SETTLING_FRAMES; frame++) await new Promise(requestAnimationFrame);
  if (useView.getState().selectedRow === row && !isSelectedRowInView()) revealRow(row);
}
