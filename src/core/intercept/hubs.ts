import { UsageError } from '../net/usage-error';
import type { InterceptRule, Release } from './api';
import { NO_LONGER_HELD, type Hub, type HubApi, type HubState } from './hub';

export interface HubsState extends Omit<HubState, 'version'> {
  /** `isLocal` marks a rule that acts only on the taps inside the page, though there is a companion. */
  rules: (InterceptRule & { isLocal: boolean })[];
  /** The companion stopped while it had rules or held messages. Its taps keep both. */
  isCutOff: boolean;
}

export const NO_TAP =
  'Rules act on taps, and this page has none. Run “wirelens tap SERVER”, and open the address that it prints.';

interface Followed {
  hub: HubApi;
  state: HubState;
}

const EMPTY: HubState = {
  version: -1,
  rules: [],
  holdsDestructiveTools: false,
  taps: [],
  faults: [],
  held: [],
};

/**
 * The page's own hub and its companion's, as one. New rules go to the companion's if there is one, so that they outlive
 * the page, and the page's own hub inherits them.
 */
export class Hubs {
  readonly #ownHub: Hub;
  readonly #own: Followed;
  readonly #onChange: () => void;
  #companion: Followed | undefined;
  #isCutOff = false;
  #refreshed: Promise<unknown> = Promise.resolve();
  #nextRefresh: Promise<void> | undefined;

  constructor(own: Hub, onChange: () => void) {
    this.#ownHub = own;
    this.#own = { hub: own, state: EMPTY };
    this.#onChange = onChange;
    void this.#follow(this.#own);
  }

  /** Resolves once that companion has stopped, or another has taken its place. */
  async followCompanion(hub: HubApi): Promise<void> {
    const followed = (this.#companion = { hub, state: EMPTY });
    this.#isCutOff = false;
    await this.#follow(followed).catch(() => 'The relay has closed.');
    if (this.#companion !== followed) return;
    const { rules, held, holdsDestructiveTools } = followed.state;
    this.#isCutOff = rules.length > 0 || held.length > 0 || holdsDestructiveTools;
    this.#companion = undefined;
    await this.#ownHub.inherit(undefined);
  }

  /** As last heard. `refresh` asks again. */
  get state(): HubsState {
    const [own, companion] = [this.#own.state, this.#companion?.state];
    return {
      rules: [
        ...own.rules.map((rule) => ({ ...rule, isLocal: companion !== undefined })),
        ...(companion?.rules.map((rule) => ({ ...rule, isLocal: false })) ?? []),
      ],
      // The page's own choice must not make real taps look guarded.
      holdsDestructiveTools: (companion ?? own).holdsDestructiveTools,
      taps: [...own.taps, ...(companion?.taps ?? [])],
      faults: [...own.faults, ...(companion?.faults ?? [])],
      held: [...own.held, ...(companion?.held ?? [])].sort((one, other) => one.since - other.since),
      isCutOff: this.#isCutOff,
    };
  }

  get isInUse(): boolean {
    const { taps, rules, holdsDestructiveTools, isCutOff } = this.state;
    return taps.length > 0 || rules.length > 0 || holdsDestructiveTools || isCutOff;
  }

  /** Those who call while it is asking share the next question, since a script may release thousands at once. */
  refresh(): Promise<void> {
    return (this.#nextRefresh ??= this.#refreshed.then(async () => {
      this.#nextRefresh = undefined;
      const asked = this.#all.map(async (followed) => this.#take(followed, await followed.hub.state()));
      this.#refreshed = Promise.allSettled(asked);
      await Promise.all(asked);
    }));
  }

  addRule(rule: InterceptRule): Promise<void> {
    return this.#change(async () => (await this.#leader()).addRule(rule));
  }

  changeRule(rule: InterceptRule): Promise<void> {
    return this.#change(() => this.#keeperOf(rule.id).changeRule(rule));
  }

  removeRule(id: string): Promise<void> {
    return this.#change(() => this.#keeperOf(id).removeRule(id));
  }

  holdDestructiveTools(isOn: boolean): Promise<void> {
    return this.#change(async () => {
      const hubs = isOn ? [await this.#leader()] : this.#all.map(({ hub }) => hub);
      await Promise.all(hubs.map((hub) => hub.holdDestructiveTools(isOn)));
    });
  }

  release(id: string, how: Release): Promise<void> {
    return this.#change(async () => {
      const keeper = this.#all.find(({ state }) => state.held.some((message) => message.id === id));
      if (!keeper) throw new UsageError(NO_LONGER_HELD);
      await keeper.hub.release(id, how);
    });
  }

  cancel(tap: string, exchange: string, requestId: string): Promise<void> {
    const keeper = this.#all.find(({ state }) => state.taps.includes(tap)) ?? this.#all.at(-1)!;
    return keeper.hub.cancel(tap, exchange, requestId);
  }

  get #all(): Followed[] {
    return this.#companion ? [this.#own, this.#companion] : [this.#own];
  }

  async #leader(): Promise<HubApi> {
    if (this.#companion) return this.#companion.hub;
    if ((await this.#ownHub.state()).taps.length === 0) throw new UsageError(NO_TAP);
    return this.#ownHub;
  }

  #keeperOf(rule: string): HubApi {
    const isOwn = this.#ownHub.settings.rules.some(({ id }) => id === rule);
    if (!isOwn && this.#isCutOff) throw new UsageError('The companion has stopped. Run wirelens again.');
    return isOwn ? this.#ownHub : (this.#companion?.hub ?? this.#ownHub);
  }

  /** Whoever asked for a change then sees it, and the page's own taps have it. */
  async #change(work: () => Promise<void>): Promise<void> {
    await work();
    await this.refresh().catch(() => 'The change was made, though the companion has stopped since.');
  }

  async #follow(followed: Followed): Promise<void> {
    while (this.#all.includes(followed))
      await this.#take(followed, await followed.hub.state(followed.state.version));
  }

  async #take(followed: Followed, state: HubState): Promise<void> {
    if (state.version < followed.state.version) return;
    followed.state = state;
    this.#onChange();
    if (followed === this.#companion)
      await this.#ownHub.inherit({ ...state, claim: (rule) => followed.hub.claim(rule) });
  }
}
