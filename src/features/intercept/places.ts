/** Keeps a decision from landing on another message than the one that the user meant. */
import type { HeldView } from '../../core/engine/intercept/views';

/** A place in the list. It can outlast its message, so that the ones below do not move up. */
export interface Place {
  message: HeldView;
  isGone: boolean;
  /** What this page has done to the message, such as “Forwarded”. */
  outcome?: string | undefined;
}

export interface Places {
  places: Place[];
  /** The id of the message that the shortcuts act on. */
  current: string | undefined;
}

/**
 * New messages go to the end, however old they are, and nothing moves up while the pointer is over the list. The
 * shortcuts pass to the next message only after the user's own decision: if theirs leaves by itself, they may not have
 * seen that, and must choose again.
 */
export function nextPlaces({ places, current }: Places, held: HeldView[], isPointedAt: boolean): Places {
  const fresh = new Map(held.map((message) => [message.id, message]));
  const kept = places.flatMap(({ message: before, outcome }) => {
    const message = fresh.get(before.id);
    fresh.delete(before.id);
    const isKept = message || (isPointedAt && (held.length > 0 || !outcome));
    return isKept ? { message: message ?? before, isGone: !message, outcome } : [];
  });
  const next = [...kept, ...Array.from(fresh.values(), (message) => ({ message, isGone: false }))];
  if (held.some(({ id }) => id === current)) return { places: next, current };
  const passesOn =
    current === undefined
      ? places.every(({ isGone }) => isGone)
      : places.some(({ message, outcome }) => message.id === current && outcome);
  return { places: next, current: passesOn ? next.find(({ isGone }) => !isGone)?.message.id : undefined };
}
