import { useEffect, useRef, type ReactElement } from 'react';
import { Group, Panel, Separator, usePanelRef } from 'react-resizable-panels';
import { DemoButton } from '../features/connect/welcome';
import { Detail } from '../features/detail/detail';
import { Tasks } from '../features/tasks/tasks';
import { useActiveConnection, useHasConnected } from '../state/engine/queries';
import { useView } from '../state/view';
import { onDemand } from '../ui/layout/on-demand';
import { Hint } from '../ui/layout/pane';
import { useOnResize } from '../ui/layout/use-size';
import styles from './app.module.css';
import { Area } from './boundaries';
import { MiddlePane } from './middle-pane';

const ServerPane = onDemand(async () => (await import('./server-pane')).ServerPane);

const LEFT = { min: 220, max: 304 };
const RIGHT = { min: 300, max: 372 };

/** A side's width grows from `min`, in a window of 1024 px, to `max`, in one of 1360 px. */
function sideWidth({ min, max }: typeof LEFT): number {
  const share = Math.min(Math.max((innerWidth - 1024) / 336, 0), 1);
  return min + (max - min) * share;
}

/** The three resizable columns: the server, the timeline, and the tasks above the detail. */
export function Panes(): ReactElement {
  const main = useRef<HTMLElement>(null);
  const [left, right, tasks] = [usePanelRef(), usePanelRef(), usePanelRef()];
  // The sides follow the window, until the user has given them a width.
  const wasDragged = useRef(false);
  useOnResize(main, ({ width }) => {
    if (width === 0 || wasDragged.current) return;
    left.current?.resize(sideWidth(LEFT));
    right.current?.resize(sideWidth(RIGHT));
  });

  // The cards have most of Detail's space until a row is selected.
  const hasSelection = useView((view) => view.selectedRow !== undefined);
  useEffect(() => {
    if (hasSelection) tasks.current?.resize('52%');
  }, [hasSelection, tasks]);

  return (
    <main ref={main} className={styles.main}>
      <Group onLayoutChanged={(_, { isUserInteraction }) => (wasDragged.current ||= isUserInteraction)}>
        <Panel
          panelRef={left}
          defaultSize={sideWidth(LEFT)}
          minSize={LEFT.min}
          groupResizeBehavior="preserve-pixel-size"
        >
          <Area className={styles.side}>
            <LeftPane />
          </Area>
        </Panel>
        <Separator aria-label="Width of the left pane" className={styles.separator} />
        <Panel minSize={420}>
          <Area>
            <MiddlePane />
          </Area>
        </Panel>
        <Separator aria-label="Width of the right pane" className={styles.separator} />
        <Panel
          panelRef={right}
          defaultSize={sideWidth(RIGHT)}
          minSize={RIGHT.min}
          groupResizeBehavior="preserve-pixel-size"
        >
          <Group orientation="vertical">
            <Panel panelRef={tasks} defaultSize="82%" minSize={120}>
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
  );
}

function LeftPane(): ReactElement {
  const connection = useActiveConnection();
  const hasConnected = useHasConnected();
  if (connection) return <ServerPane key={connection.id} connection={connection} />;
  return (
    <Hint>
      Once you connect, a server’s tools or an agent’s skills are listed here.
      {hasConnected && <DemoButton />}
    </Hint>
  );
}
