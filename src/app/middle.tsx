import { lazy, Suspense, useState, type ReactElement } from 'react';
import { Group, Panel, Separator, usePanelRef } from 'react-resizable-panels';
import { Audit } from '../features/audit/audit';
import { CapturesPopover } from '../features/captures/captures-popover';
import { ExportPopover } from '../features/captures/export-popover';
import { Welcome } from '../features/connect/welcome';
import { FindingCounts, Findings } from '../features/findings/findings';
import { LaneCount, Lanes } from '../features/lanes/lanes';
import { Timeline } from '../features/timeline/timeline';
import { Tabs } from '../ui/tabs';
import styles from './app.module.css';
import { Area } from './area';
import { useCompareTab } from './use-compare-tab';

const Compare = lazy(async () => ({ default: (await import('../features/compare/compare')).Compare }));

/** Each with the height that suits it. That of the lanes fits them all, so that the rows below never move. */
const OVERVIEWS = {
  Lanes: { View: Lanes, height: 182 },
  Findings: { View: Findings, height: '38%' },
  Audit: { View: Audit, height: '66%' },
  Compare: { View: Compare, height: '50%' },
};

type Overview = keyof typeof OVERVIEWS;

/** The timeline, under a view that links into it. */
export function Middle({ hasConnected }: { hasConnected: boolean }): ReactElement {
  const [overview, setOverview] = useState<Overview>('Lanes');
  const panel = usePanelRef();
  const { View } = OVERVIEWS[overview];

  function show(next: Overview): void {
    setOverview(next);
    panel.current?.resize(OVERVIEWS[next].height);
  }

  const isComparing = useCompareTab((isWanted) => {
    if (isWanted !== (overview === 'Compare')) show(isWanted ? 'Compare' : 'Lanes');
  });

  return (
    <Group orientation="vertical">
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
                tabs={(Object.keys(OVERVIEWS) as Overview[]).filter(
                  (tab) => tab !== 'Compare' || isComparing || tab === overview,
                )}
                value={overview}
                onChange={show}
                renderTab={(tab) => (tab === 'Findings' ? <FindingCounts /> : tab)}
                aside={overview === 'Lanes' && <LaneCount />}
              >
                <Area key={overview}>
                  <Suspense>
                    <View />
                  </Suspense>
                </Area>
              </Tabs>
            </div>
          </Panel>
          <Separator aria-label="Height of the overview" className={styles.separator} />
        </>
      )}
      <Panel minSize={140}>
        <Area>
          <Timeline
            whenEmpty={<Welcome />}
            actions={
              <>
                <ExportPopover />
                <CapturesPopover />
              </>
            }
          />
        </Area>
      </Panel>
    </Group>
  );
}
