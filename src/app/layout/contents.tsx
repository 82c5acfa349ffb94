import type { ReactElement } from 'react';
import { DemoButton, Welcome } from '../../features/connect/welcome';
import { ProjectIfAny } from '../../features/project/project-popover';
import { Detail } from '../../features/detail/detail';
import { Tasks } from '../../features/tasks/tasks';
import { Timeline } from '../../features/timeline/timeline';
import { useActiveConnection, useHasConnected, useLatestState, useTotals } from '../../state/engine/queries';
import { afterFirstScreen, useIsComposing } from '../../state/load-ahead';
import type { LayoutPane } from '../../ui/layout/maximised';
import { onDemand } from '../../ui/layout/on-demand';
import { Hint, Pane } from '../../ui/layout/pane';
import { useAgent } from './layout-state';
import { OverviewTabs } from './overview';

const NO_RESULT = (
  <Pane name="result" title="Result">
    <Hint>The result of what you send shows here.</Hint>
  </Pane>
);

const EARLY = { preloadWhen: afterFirstScreen };
const ServerPane = onDemand(async () => (await import('./server-panes')).ServerPane, EARLY);
const Composer = onDemand(async () => (await import('./server-panes')).Composer, EARLY);
const Conversation = onDemand(async () => (await import('./server-panes')).Conversation, EARLY);
const Result = onDemand(async () => (await import('../../features/result/result')).Result, {
  placeholder: NO_RESULT,
});

function CatalogPane(): ReactElement {
  const connection = useActiveConnection();
  return connection ? <ServerPane key={connection.id} connection={connection} /> : <NoCatalog />;
}

function NoCatalog(): ReactElement {
  // Until there are rows, the timeline offers the demo.
  const hasRows = !!useTotals()?.rows;
  return (
    <Pane name="catalog" title="Catalog">
      <Hint>
        Once you connect, a server’s tools or an agent’s skills are listed here.
        {hasRows && <DemoButton />}
      </Hint>
    </Pane>
  );
}

function ComposerPane(): ReactElement {
  const connection = useActiveConnection();
  if (connection) return <Composer key={connection.id} connection={connection} />;
  return (
    <Pane name="composer" title="Composer">
      <Hint>Fill in a call or write a message here, and send it.</Hint>
    </Pane>
  );
}

function ConversationPane(): ReactElement | undefined {
  const { agent } = useAgent();
  return agent && <Conversation key={agent.id} connection={agent} />;
}

/** The empty screen and the first form do not wait for Result's code. */
function ResultPane(): ReactElement {
  const [hasConnected, isComposing, hasOperation] = [useHasConnected(), useIsComposing(), !!useLatestState()];
  return hasConnected && (isComposing || hasOperation) ? <Result /> : NO_RESULT;
}

/** What each pane holds, in the document's order. The elements are made once, so that moving a box renders none again. */
export const CONTENTS: Record<LayoutPane, ReactElement> = {
  catalog: <CatalogPane />,
  conversation: <ConversationPane />,
  composer: <ComposerPane />,
  result: <ResultPane />,
  tasks: <Tasks />,
  overview: <OverviewTabs />,
  timeline: (
    <Timeline
      whenEmpty={
        <Welcome>
          <ProjectIfAny />
        </Welcome>
      }
    />
  ),
  detail: <Detail />,
};

export const PANE_NAMES = Object.keys(CONTENTS) as LayoutPane[];
