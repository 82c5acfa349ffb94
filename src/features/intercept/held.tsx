import { CirclePause } from 'lucide-react';
import { useEffect, useLayoutEffect, useRef, useState, type ReactElement, type ReactNode } from 'react';
import type { HeldView, InterceptsView } from '../../core/engine/intercept/views';
import { counted } from '../../core/model/phrases';
import { useDraftsUnder } from '../../state/drafts/drafts';
import { engine } from '../../state/engine/client';
import { HELD_DRAFTS } from '../../state/intercept';
import { runCommand, useCommandHandlers } from '../../ui/commands/registry';
import { reportingFailure } from '../../ui/commands/status-message';
import { numberText } from '../../ui/format/units';
import { SCROLLABLE } from '../../ui/keyboard/conventions';
import { hasWriting, type HeldDraft } from './draft';
import { Gone } from './gone';
import { HeldArticle } from './held-article';
import styles from './held.module.css';
import { nextPlaces, type Places } from './places';
import { SteadyButton } from '../../ui/controls/steady-button';
import { useHeldCommands } from './use-held-commands';

const NONE: HeldView[] = [];
const TICK_MS = 250;

/** The messages that wait for the user, oldest first. It takes its room from the panes, and covers none. */
export function Held({ view }: { view: InterceptsView | undefined }): ReactElement {
  const { held = NONE, heldCount = 0 } = view ?? {};
  const drafts = useDraftsUnder<HeldDraft>(HELD_DRAFTS);
  const { places, current, pointAt, choose, mark } = usePlaces(held);
  const now = useNow(heldCount > 0);
  const region = useRef<HTMLElement>(null);
  const articleOf = (selector: string): HTMLElement | null =>
    region.current!.querySelector(`article${selector}`);
  useHeldCommands(
    held.find(({ id }) => id === current),
    heldCount === 0,
    () => (articleOf('[aria-current]') ?? articleOf(''))?.focus(),
  );
  const leftDrafts = Object.entries(drafts).filter(
    ([id, draft]) =>
      hasWriting(draft) && !draft.isDecided && !places.some(({ message }) => message.id === id),
  );
  const untouched = held.filter(({ id }) => !hasWriting(drafts[id])).map(({ id }) => id);

  return (
    <>
      <div aria-live="polite" className="screen-reader-only">
        {held.slice(-3).map(({ id, label }) => (
          <p key={id}>“{label}” waits for your decision.</p>
        ))}
      </div>
      {(places.length > 0 || leftDrafts.length > 0) && (
        <section
          ref={region}
          aria-label="Held"
          className={styles.held}
          data-waits={heldCount > 0 || undefined}
          onPointerMove={() => pointAt(true)}
          onPointerLeave={() => pointAt(false)}
        >
          <header>
            <h2>
              <CirclePause size={16} />
              Held
            </h2>
            <p>{heldCount === 0 ? 'Nothing waits' : counted(heldCount, 'message')}</p>
            {untouched.length > 1 && (
              <ResumeAll ids={untouched} isAll={untouched.length === heldCount} mark={mark} />
            )}
          </header>
          <div data-held-list className={styles.list} {...SCROLLABLE}>
            {places.map(({ message, isGone, outcome }) => (
              <Slot key={message.id} keepsHeight={isGone}>
                {isGone ? (
                  <Gone id={message.id} label={message.label} outcome={outcome} draft={drafts[message.id]} />
                ) : (
                  <HeldArticle
                    message={message}
                    now={now}
                    draft={drafts[message.id]}
                    isCurrent={message.id === current}
                    onChoose={() => choose(message.id)}
                    onDecide={(decided) => mark(message.id, decided)}
                  />
                )}
              </Slot>
            ))}
            {heldCount > held.length && (
              <p className={styles.more}>
                And {numberText(heldCount - held.length)} more, which follow as you decide these.
              </p>
            )}
            {leftDrafts.map(([id, draft]) => (
              <Slot key={id}>
                <Gone id={id} label={draft.label} draft={draft} />
              </Slot>
            ))}
          </div>
        </section>
      )}
    </>
  );
}

interface PlaceControls extends Places {
  pointAt: (isPointedAt: boolean) => void;
  choose: (id: string) => void;
  mark: (id: string, outcome: string | undefined) => void;
}

function usePlaces(held: HeldView[]): PlaceControls {
  const [isPointedAt, pointAt] = useState(false);
  const [state, setState] = useState<Places & { held: HeldView[]; isPointedAt: boolean }>({
    places: [],
    current: undefined,
    held: NONE,
    isPointedAt,
  });
  if (state.held !== held || state.isPointedAt !== isPointedAt) {
    const next = nextPlaces(state, held, isPointedAt);
    setState({ ...next, held, isPointedAt });
    // A region that is removed under the pointer gets no pointerleave.
    if (next.places.length === 0) pointAt(false);
  }
  return {
    ...state,
    pointAt,
    choose: (current) => setState((before) => ({ ...before, current })),
    mark: (id, outcome) =>
      setState((before) => ({
        ...before,
        places: before.places.map((place) => (place.message.id === id ? { ...place, outcome } : place)),
      })),
  };
}

function useNow(isTicking: boolean): number {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = isTicking ? setInterval(() => setNow(Date.now()), TICK_MS) : undefined;
    return () => clearInterval(timer);
  }, [isTicking]);
  return now;
}

function Slot({ keepsHeight, children }: { keepsHeight?: boolean; children: ReactNode }): ReactElement {
  const slot = useRef<HTMLDivElement>(null);
  const height = useRef(0);
  useLayoutEffect(() => {
    slot.current!.style.minHeight = keepsHeight ? `${height.current}px` : '';
    if (!keepsHeight) height.current = slot.current!.getBoundingClientRect().height;
  });
  return (
    <div ref={slot} className={styles.slot}>
      {children}
    </div>
  );
}

/** Forwards the messages that are listed, except those that the user is writing for. */
function ResumeAll({
  ids,
  isAll,
  mark,
}: { ids: string[]; isAll: boolean } & Pick<PlaceControls, 'mark'>): ReactElement {
  async function forward(id: string): Promise<void> {
    mark(id, 'Forwarded');
    await engine.release(id).catch((error: unknown) => {
      mark(id, undefined);
      throw error;
    });
  }
  useCommandHandlers({ 'held.resumeAll': { subject: ids.join(), run: () => Promise.all(ids.map(forward)) } });
  return (
    <SteadyButton
      subject={ids.join()}
      title="Forward them as they are"
      onPress={() => reportingFailure(() => runCommand('held.resumeAll', 'button'))}
    >
      Resume {isAll ? 'all' : ids.length}
    </SteadyButton>
  );
}
