import { useEffect, useEffectEvent, useRef, useState, type ReactElement } from 'react';
import { Group, Panel, Separator, usePanelRef } from 'react-resizable-panels';
import { FindingCounts } from '../features/audit/finding-counts';
import { CapturesPopover } from '../features/captures/captures-popover';
import { ExportPopover } from '../features/captures/export-popover';
import { Welcome } from '../features/connect/welcome';
import { Lanes } from '../features/lanes/lanes';
import { Timeline } from '../features/timeline/timeline';
import { useCompare } from '../state/compare';
import { useHasConnected } from '../state/engine/queries';
import { revealRow, useView } from '../state/view';
import { Tabs } from '../ui/controls/tabs';
import { findPane, focusPane } from '../ui/keyboard/pane-focus';
import { ErrorBoundary } from '../ui/layout/error-boundary';
import { onDemand } from '../ui/layout/on-demand';
import { useOnResize } from '../ui/layout/use-size';
import styles from './app.module.css';
import { Area, Guarded } from './boundaries';

const Sequence = onDemand(async () => (await import('../features/sequence/sequence')).Sequence);
const Statistics = onDemand(async () => (await import('../features/statistics/statistics')).Statistics);
const Findings = onDemand(async () => (await import('../features/audit/findings')).Findings);
const Audit = onDemand(async () => (await import('../features/audit/audit')).Audit);
const Compare = onDemand(async () => (await import('../features/compare/compare')).Compare);

/** The views above the timeline, each with its height. None grows with its content, so the rows below never move. */
const OVERVIEWS = {
  Lanes: { View: Lanes, height: 182 },
  Sequence: { View: Sequence, height: '55%' },
  Statistics: { View: Statistics, height: '42%' },
  Findings: { View: Findings, height: '38%' },
  Audit: { View: Audit, height: '66%' },
  Compare: { View: Compare, height: '50%' },
};

type Overview = keyof typeof OVERVIEWS;

/** Compare has no command here, since its tab is there only during a comparison. */
const TAB_COMMANDS = {
  Lanes: 'overview.lanes',
  Sequence: 'overview.sequence',
  Statistics: 'overview.statistics',
  Findings: 'overview.findings',
  Audit: 'overview.audit',
} as const;
const TABS = Object.keys(TAB_COMMANDS) as Overview[];

/** The middle column: the overview's tabs, and the timeline below them. */
export function MiddlePane(): ReactElement {
  const hasConnected = useHasConnected();
  const [overview, setOverview] = useState<Overview>('Lanes');
  const panel = usePanelRef();
  const { View } = OVERVIEWS[overview];

  // A banner shrinks the overview. It gets its height back afterwards, unless the user has resized it.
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

  // The Compare tab opens when a comparison is requested, and closes when that ends.
  const isComparing = useCompare(({ compared }) => compared !== undefined);
  const followComparison = useEffectEvent((isRequested: boolean, hasEnded: boolean) => {
    if (hasEnded && findPane('overview')?.contains(document.activeElement)) focusPane('timeline');
    if (overview === 'Compare' ? hasEnded : isRequested) show(hasEnded ? 'Lanes' : 'Compare');
  });
  useEffect(
    () =>
      useCompare.subscribe((now, before) =>
        followComparison(now.requests !== before.requests, !now.compared && !!before.compared),
      ),
    [],
  );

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
            <div data-pane="overview" className={styles.area}>
              <Tabs
                label="Overview"
                tabs={isComparing || overview === 'Compare' ? [...TABS, 'Compare' as const] : TABS}
                value={overview}
                onChange={show}
                commands={TAB_COMMANDS}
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
            buttons={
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

/** The timeline needs this many frames to measure its new height and scroll accordingly. */
const SETTLING_FRAMES = 4;

function isSelectedRowInView(): boolean {
  const row = findPane('timeline')?.querySelector('[aria-selected="true"]');
  if (!row) return false;
  const { top, bottom } = row.getBoundingClientRect();
  const list = row.closest('[role="rowgroup"]')!.getBoundingClientRect();
  return top >= list.top - 1 && bottom <= list.bottom + 1;
}

/** Call it before the timeline is resized. A selected row that is in view comes back if it is pushed out. */
async function keepRowInView(): Promise<void> {
  if (!isSelectedRowInView()) return;
  const row = useView.getState().selectedRow!;
  for (let frame = 0; frame < SETTLING_FRAMES; frame++) await new Promise(requestAnimationFrame);
  if (useView.getState().selectedRow === row && !isSelectedRowInView()) revealRow(row);
}
