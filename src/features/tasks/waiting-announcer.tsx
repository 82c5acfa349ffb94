import { useEffect, type ReactElement } from 'react';
import { joined } from '../../core/model/phrases';
import { engine } from '../../state/engine/client';
import { useEngine } from '../../state/engine/queries';
import { LIVE } from '../../state/engine/query-client';
import { useIntercepts } from '../../state/intercept';

const TITLE = document.title;

/** Announces tasks that need an answer, in the tab's title and to screen readers. The title counts held messages too. */
export function WaitingAnnouncer(): ReactElement {
  const { count = 0, latest = [] } = useEngine([LIVE, 'waiting'], () => engine.waiting()) ?? {};
  const held = useIntercepts()?.heldCount ?? 0;
  useEffect(() => {
    document.title = joined(held > 0 && `(${held}) Held`, count > 0 && `(${count}) Needs an answer`, TITLE);
    return () => void (document.title = TITLE);
  }, [count, held]);
  return (
    // A screen reader speaks each line as it is added.
    <div aria-live="polite" className="screen-reader-only">
      {latest.map(({ key, title, question }) => (
        <p key={key}>
          “{title}” needs an answer. {question}
        </p>
      ))}
    </div>
  );
}
