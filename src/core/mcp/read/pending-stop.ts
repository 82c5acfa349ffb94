import type { Exchange } from '../../model/exchanges/exchange';
import { didNotArrive, type Action } from '../../model/operations/action';

/**
 * The cancels and steers of one call, while it is not known whether the server has accepted any. A server often ends
 * the call before it accepts the cancel, and until then that end looks like a failure. So the end is held here.
 */
export class PendingStop {
  /** The `notifications/cancelled` that are on their way, ours or another client's. */
  readonly notices = new Set<Exchange>();
  #actions: Action[] = [];
  #endings: (() => void)[] = [];

  /** Whether the call is to start again. A cancel calls off the steers before it, even if it is refused. */
  get isSteer(): boolean {
    return (
      this.#actions.findLast((action) => action.kind === 'cancel' || !didNotArrive(action))?.kind === 'steer'
    );
  }

  add(action: Action): void {
    this.#actions.push(action);
  }

  /** Runs `ending` now if no cancel is pending, and else once the cancel is settled. */
  hold(ending: () => void): void {
    this.#endings.push(ending);
    this.review();
  }

  /** Releases what was held if every cancel has been refused. */
  review(): void {
    if (this.notices.size === 0 && this.#actions.every(didNotArrive)) this.release();
  }

  release(): void {
    this.#actions = [];
    for (const ending of this.#endings.splice(0)) ending();
  }
}
