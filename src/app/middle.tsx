import { useRef, useState, type ReactElement } from 'react';
import { flushSync } from 'react-dom';
import { Group, Panel, Separator, usePanelRef } from 'react-resizable-panels';
import { CapturesPopover } from '../features/captures/captures-popover';
import { ExportPopover } from '../features/captures/export-popover';
import { Welcome } from '../features/connect/welcome';
import { FindingCounts, Findings } from '../features/findings/findings';
import { Lanes } from '../features/lanes/lanes';
import { Timeline } from '../features/timeline/timeline';
import { useActions } from '../state/actions';
import { useHasConnected } from '../state/queries';
import { ErrorBoundary } from '../ui/error-boundary';
import { onDemand } from '../ui/on-demand';
import { findPane, focusPane } from '../ui/pane-focus';
import { Tabs } from '../ui/tabs';
import { useOnResize } from '../ui/use-size';
import styles from './app.module.css';
import { Area, Guarded } from './area';
import { keepRowInView } from './keep-row-in-view';
import { useCompareTab } from './use-compare-tab';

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
export function Middle(): ReactElement {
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
