import { randomId } from '../net/random-id';
import { UsageError } from '../net/usage-error';
import type { HeldMessage, HubControl, InterceptRule, InterceptSettings, Release, TapControl } from './api';

export interface HubState extends InterceptSettings {
  /** Changes whenever anything else does. */
  version: number;
  /** The ids of the taps that have joined. */
  taps: string[];
  /** The rules that one tap was started with, which act before the others. */
  faults: (InterceptRule & { tap: string })[];
  /** Oldest first. */
  held: HeldMessage[];
}

/** A hub, as a page sees it. Each change resolves once every tap has it, or rejects with a sentence for the user. */
export interface HubApi {
  /** Resolves at once without `seen`, and else once the version differs from it. */
  state(seen?: number): Promise<HubState>;
  addRule(rule: InterceptRule): Promise<void>;
  /** The rule keeps its place in the order. */
  changeRule(rule: InterceptRule): Promise<void>;
  removeRule(id: string): Promise<void>;
  holdDestructiveTools(isOn: boolean): Promise<void>;
  release(held: string, how: Release): Promise<void>;
  cancel(tap: string, exchange: string, requestId: string): Promise<void>;
  claim: HubControl['claim'];
}

export interface Membership extends HubControl {
  /** Resolves once the tap has the hub's settings. */
  configured: Promise<void>;
  /** The tap has ended, or its link has. What it holds is listed again if it comes back. */
  leave(): void;
}

interface Member {
  control: TapControl;
  held: Map<string, HeldMessage>;
  faults: InterceptRule[];
}

/** The settings of another hub, which goes on counting their times. */
interface Inherited extends InterceptSettings, Pick<HubControl, 'claim'> {}

/** Where a hub keeps whether destructive tools are held. */
export interface GateSwitch {
  isOn(): boolean;
  /** Throws a sentence for the user if the choice cannot be kept. */
  set(isOn: boolean): void;
}

const gateInMemory = (isOn = false): GateSwitch => ({
  isOn: () => isOn,
  set: (chosen) => void (isOn = chosen),
});

export const NO_LONGER_HELD = 'This message is no longer held: it has been decided, or its sender gave up.';
export const RULE_GONE = 'This rule has been removed, or has used up its times.';

export const newRuleId = (): string => `rule-${randomId().slice(0, 8)}`;

/** Keeps the rules for any number of taps, and what those hold, for any number of pages. */
export class Hub implements HubApi {
  readonly #members = new Map<string, Member>();
  /** In the order in which they match. */
  readonly #rules = new Map<string, InterceptRule>();
  /** A tap that was away when a rule was removed or changed must not bring the old one back. */
  readonly #knownRules = new Set<string>();
  /** Held messages whose release is on its way to their tap. */
  readonly #releasing = new Set<string>();
  readonly #gate: GateSwitch;
  #inherited: Inherited | undefined;
  #version = 0;
  #waiters: (() => void)[] = [];

  constructor(gate = gateInMemory()) {
    this.#gate = gate;
  }

  /**
   * `earlier` is what the tap had from its last hub, so that a companion's restart loses no rule. The tap then reports
   * what it holds. A tap that joins under an id that is in use takes that one's place.
   */
  join(tap: string, control: TapControl, earlier: InterceptRule[] = []): Membership {
    const member: Member = { control, held: new Map(), faults: [] };
    this.#members.set(tap, member);
    const isNews = this.#adopt(earlier);
    this.#announce();
    const configured = isNews ? this.#publish() : this.#configure(tap, member);
    configured.catch(() => {});
    return {
      configured,
      claim: (rule) => this.claim(rule),
      report: ({ added, ended }, faults = []) => {
        for (const message of added) member.held.set(message.id, message);
        for (const id of ended) member.held.delete(id);
        member.faults = faults;
        this.#announce();
      },
      leave: () => {
        if (this.#members.get(tap) === member) this.#members.delete(tap);
        this.#announce();
      },
    };
  }

  get settings(): InterceptSettings {
    return { rules: [...this.#rules.values()], holdsDestructiveTools: this.#gate.isOn() };
  }

  async state(seen?: number): Promise<HubState> {
    if (seen === this.#version) await new Promise<void>((wake) => this.#waiters.push(wake));
    const held = [...this.#members.values()].flatMap((member) => [...member.held.values()]);
    return {
      ...this.settings,
      version: this.#version,
      taps: [...this.#members.keys()],
      faults: [...this.#members].flatMap(([tap, { faults }]) => faults.map((rule) => ({ ...rule, tap }))),
      held: held.sort((one, other) => one.since - other.since),
    };
  }

  addRule(rule: InterceptRule): Promise<void> {
    this.#knownRules.add(rule.id);
    this.#rules.set(rule.id, rule);
    return this.#publish();
  }

  async changeRule(rule: InterceptRule): Promise<void> {
    if (!this.#rules.has(rule.id)) throw new UsageError(RULE_GONE);
    await this.addRule(rule);
  }

  /** What the rule has held stays held. */
  async removeRule(id: string): Promise<void> {
    this.#knownRules.add(id);
    if (this.#rules.delete(id)) await this.#publish();
  }

  async holdDestructiveTools(isOn: boolean): Promise<void> {
    this.#gate.set(isOn);
    await this.#publish();
  }

  /** Tells the pages and the taps of a change that no caller waits for. */
  republish(): void {
    this.#publish().catch(() => {});
  }

  /** The taps have taken the rules to another hub, and will bring back those that are left. */
  forgetRules(): void {
    this.#rules.clear();
    this.#knownRules.clear();
    this.#announce();
  }

  async release(id: string, how: Release): Promise<void> {
    const member = [...this.#members.values()].find(({ held }) => held.has(id));
    if (!member || this.#releasing.has(id)) throw new UsageError(NO_LONGER_HELD);
    this.#releasing.add(id);
    try {
      await member.control.release(id, how);
      member.held.delete(id);
      this.#announce();
    } finally {
      this.#releasing.delete(id);
    }
  }

  async cancel(tap: string, exchange: string, requestId: string): Promise<void> {
    const member = this.#members.get(tap);
    if (!member) throw new UsageError('The tap has ended, so its call cannot be cancelled.');
    await member.control.cancel(exchange, requestId);
  }

  /** Gives this hub's taps another hub's settings too, after its own. */
  inherit(inherited: Inherited | undefined): Promise<void> {
    this.#inherited = inherited;
    return this.#publish();
  }

  async claim(id: string): Promise<boolean> {
    const rule = this.#rules.get(id);
    if (!rule) return (await this.#inherited?.claim(id).catch(() => false)) ?? false;
    if (rule.times === undefined) return true;
    if (rule.times > 1) this.#rules.set(id, { ...rule, times: rule.times - 1 });
    else this.#rules.delete(id);
    // The taps keep the count too, for the next hub.
    this.republish();
    return true;
  }

  /** Returns whether that changed the settings. */
  #adopt(rules: InterceptRule[]): boolean {
    const unknown = rules.filter(({ id }) => !this.#knownRules.has(id));
    for (const rule of unknown) {
      this.#knownRules.add(rule.id);
      this.#rules.set(rule.id, rule);
    }
    return unknown.length > 0;
  }

  async #publish(): Promise<void> {
    this.#announce();
    await Promise.all(Array.from(this.#members, ([tap, member]) => this.#configure(tap, member)));
  }

  async #configure(tap: string, member: Member): Promise<void> {
    const [own, inherited] = [this.settings, this.#inherited];
    try {
      await member.control.configure({
        rules: [...own.rules, ...(inherited?.rules ?? [])],
        holdsDestructiveTools: own.holdsDestructiveTools || !!inherited?.holdsDestructiveTools,
      });
    } catch (error) {
      // A tap that has left has no traffic to act on.
      if (this.#members.get(tap) === member) throw error;
    }
  }

  #announce(): void {
    this.#version++;
    for (const wake of this.#waiters.splice(0)) wake();
  }
}
