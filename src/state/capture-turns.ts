/** Changes of capture run one after another, and the user's actions wait for them. */
import { create } from 'zustand';

let latest: Promise<unknown> = Promise.resolve();

/** The names of the actions that wait now, such as `Connect`. */
export const useWaitingActions = create<string[]>(() => []);

/**
 * Resolves once no change of capture is under way. Wait for it before acting, or the capture might be replaced
 * meanwhile. Name an `action` of the user's, so that the page can say that it waits.
 */
export function captureSettled(action?: string): Promise<unknown> {
  if (action === undefined) return latest;
  useWaitingActions.setState((actions) => [...actions, action], true);
  return latest.then(() =>
    useWaitingActions.setState((actions) => actions.toSpliced(actions.indexOf(action), 1), true),
  );
}

export function inTurn(change: () => Promise<unknown>, action?: string): Promise<unknown> {
  const changed = captureSettled(action).then(change);
  latest = changed.catch(() => {});
  return changed;
}
