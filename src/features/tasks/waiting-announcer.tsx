import { useEffect, type ReactElement } from 'react';
import { engine } from '../../state/engine/client';
import { useEngine } from '../../state/engine/queries';
import { LIVE } from '../../state/engine/query-client';

const TITLE = document.title;

/** Announces tasks that need an answer, in the tab's title and to screen readers. */
export function WaitingAnnouncer(): ReactElement {
  const { count = 0, latest = [] } = useEngine([LIVE, 'waiting'], () => engine.waiting()) ?? {};
  useEffect(() => {
    if (count > 0) document.title = `(${count}) Needs an answer · ${TITLE}`;
    return () => void (document.title = TITLE);
  }, [count]);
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
