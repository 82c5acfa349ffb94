import { useEffect, type ReactElement } from 'react';
import { joined } from '../../core/model/phrases';
import { engine } from '../../state/engine/client';
import { useEngine } from '../../state/engine/queries';
import { LIVE } from '../../state/engine/query-client';
import { useIntercepts } from '../../state/intercept';
import { useView } from '../../state/view';

const TITLE = document.title;

/** Announces tasks that need an answer, in the tab's title and to screen readers. The title counts held messages too. */
export function WaitingAnnouncer(): ReactElement {
  const { count = 0, latest = [] } = useEngine([LIVE, 'waiting'], () => engine.waiting()) ?? {};
  const held = useIntercepts()?.heldCount ?? 0;
  const isAppAsking = useView((view) => view.isAppAsking);
  const asking = count + Number(isAppAsking);
  useEffect(() => {
    document.title = joined(held > 0 && `(${held}) Held`, asking > 0 && `(${asking}) Needs an answer`, TITLE);
    return () => void (document.title = TITLE);
  }, [asking, held]);
  return (
    // A screen reader speaks each line as it is added.
    <div aria-live="polite" className="screen-reader-only">
      {latest.map(({ key, title, question }) => (
        <p key={key}>
          “{title}” needs an answer. {question}
        </p>
      ))}
      {isAppAsking && <p>The app in Result needs an answer.</p>}
    </div>
  );
}
