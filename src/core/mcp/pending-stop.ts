import { didNotArrive, type Action } from '../model/action';

/**
 * A signal to stop a call, while it is not known whether the server took it. A server often ends the call before it
 * acknowledges the signal, and only then can that end be told from a failure. So endings wait here.
 */
export class PendingStop {
  /** Without an action, the signal is a cancel that Wirelens only saw. */
  #signal: { action: Action | undefined } | undefined;
  #endings: (() => void)[] = [];

  get action(): Action | undefined {
    return this.#signal?.action;
  }

  get isSteer(): boolean {
    return this.action?.kind === 'steer';
  }

  begin(action: Action | undefined): void {
    this.#signal = { action };
  }

  /** Runs `ending` now if no signal is pending, and else once that is settled. */
  hold(ending: () => void): void {
    this.review();
    if (this.#signal) this.#endings.push(ending);
    else ending();
  }

  /** Releases what was held if the signal has been refused. */
  review(): void {
    if (this.action && didNotArrive(this.action)) this.release();
  }

  release(): void {
    const endings = this.#endings;
    this.discard();
    for (const ending of endings) ending();
  }

  discard(): void {
    this.#signal = undefined;
    this.#endings = [];
  }
}
