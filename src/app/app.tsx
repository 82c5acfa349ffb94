import { useEffect, type ReactElement } from 'react';
import { Group, Panel, Separator, usePanelRef } from 'react-resizable-panels';
import { CaptureNotices } from '../features/captures/capture-notices';
import { DropTarget } from '../features/captures/drop-target';
import { AddressBar } from '../features/connect/address-bar';
import { ConnectionChips } from '../features/connect/connection-chips';
import { DiagnosisBanner } from '../features/connect/diagnosis-banner';
import { ResumeBanner } from '../features/connect/resume-banner';
import { TapBanner } from '../features/connect/tap-banner';
import { DemoButton } from '../features/connect/welcome';
import { Detail } from '../features/detail/detail';
import { KeyHints } from '../features/palette/key-hints';
import { Palette } from '../features/palette/palette';
import { SignInSlot } from '../features/sign-in/sign-in-slot';
import { StatusBar } from '../features/status/status-bar';
import { Tasks } from '../features/tasks/tasks';
import { useWorkspace } from '../state/captures';
import { useActiveConnection, useConnections } from '../state/queries';
import { useView } from '../state/view';
import { onDemand } from '../ui/on-demand';
import { Hint } from '../ui/pane';
import { Actions } from './actions';
import styles from './app.module.css';
import { Area } from './area';
import { Middle } from './middle';
import { ReloadOffer } from './reload-offer';

const Offer = onDemand(async () => (await import('./offer')).Offer);

export function App(): ReactElement {
  const hasConnected = useConnections().length > 0;
  const generation = useWorkspace(({ generation }) => generation);
  // Until there is a row to show, the cards get its room.
  const hasSelection = useView((view) => view.selectedRow !== undefined);
  const tasksPanel = usePanelRef();
  useEffect(() => {
    if (hasSelection) tasksPanel.current?.resize('52%');
  }, [hasSelection, tasksPanel]);
  return (
    <div className={styles.app}>
      <header className={styles.header}>
        <h1>
          <img src="./icon.svg" alt="" width={18} height={18} />
          Wirelens
        </h1>
        <AddressBar />
        <ConnectionChips />
      </header>
      <ReloadOffer />
      <DiagnosisBanner />
      <SignInSlot />
      <CaptureNotices />
      <TapBanner />
      <ResumeBanner key={`resume ${generation}`} />
      <main key={generation} className={styles.main}>
        <Group>
          <Panel
            defaultSize={Math.min(304, innerWidth * 0.23)}
            minSize={220}
            groupResizeBehavior="preserve-pixel-size"
          >
            <Area className={styles.side}>
              <LeftPane hasConnected={hasConnected} />
            </Area>
          </Panel>
          <Separator aria-label="Width of the left pane" className={styles.separator} />
          <Panel minSize={420}>
            <Middle hasConnected={hasConnected} />
          </Panel>
          <Separator aria-label="Width of the right pane" className={styles.separator} />
          <Panel
            defaultSize={Math.min(372, innerWidth * 0.27)}
            minSize={300}
            groupResizeBehavior="preserve-pixel-size"
          >
            <Group orientation="vertical">
              <Panel panelRef={tasksPanel} defaultSize="82%" minSize={120}>
                <Area className={styles.side}>
                  <Tasks />
                </Area>
              </Panel>
              <Separator aria-label="Height of the upper right pane" className={styles.separator} />
              <Panel minSize={80}>
                <Area className={styles.side}>
                  <Detail />
                </Area>
              </Panel>
            </Group>
          </Panel>
        </Group>
      </main>
      <StatusBar>
        <KeyHints />
      </StatusBar>
      <Actions />
      <Palette />
      <DropTarget />
    </div>
  );
}

function LeftPane({ hasConnected }: { hasConnected: boolean }): ReactElement {
  const connection = useActiveConnection();
  if (connection) return <Offer key={connection.id} connection={connection} />;
  return (
    <Hint>
      Once you connect, a server’s tools or an agent’s skills are listed here.
      {hasConnected && <DemoButton />}
    </Hint>
  );
}
