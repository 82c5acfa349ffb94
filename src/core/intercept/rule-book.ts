import type { HubControl, InterceptRule, InterceptSettings, MessageDirection } from './api';
import { ESCAPED_LETTER, type Subject } from './message';
import { checkRule, matcherOf, type Matcher, type MessageFacts } from './rule';

interface Entry {
  rule: InterceptRule;
  matcher: Matcher;
  /** It was given to this tap alone, so no hub counts its times. */
  isOwn: boolean;
}

/** The rules in force on one tap: its own first, and then the hub's. */
export class RuleBook {
  holdsDestructiveTools = false;
  #entries: Entry[];
  #signs: RegExp | undefined;
  #words: RegExp | undefined;

  constructor(own: InterceptRule[]) {
    this.#entries = own.map((rule) => entryOf(rule, true));
    this.#refresh();
  }

  /** The hub's settings, less the times that this tap has used since. */
  get settings(): InterceptSettings {
    const rules = this.#entries.filter(({ isOwn }) => !isOwn).map(({ rule }) => ({ ...rule }));
    return { rules, holdsDestructiveTools: this.holdsDestructiveTools };
  }

  get own(): InterceptRule[] {
    return this.#entries.filter(({ isOwn }) => isOwn).map(({ rule }) => ({ ...rule }));
  }

  configure({ rules, holdsDestructiveTools }: InterceptSettings): void {
    this.#entries = [
      ...this.#entries.filter(({ isOwn }) => isOwn),
      ...rules.map((rule) => entryOf(rule, false)),
    ];
    this.holdsDestructiveTools = holdsDestructiveTools;
    this.#refresh();
  }

  mayMatch(dir: MessageDirection, subject?: Subject): boolean {
    return this.#entries.some(({ matcher }) => matcher.mayMatch(dir, subject));
  }

  /** False if no rule can match this text, nor an answer to it. */
  hasSignIn(text: string): boolean {
    return this.#signs?.test(text) ?? false;
  }

  /** False if no rule can match the events of an agent's stream that are in this text. */
  hasWordIn(text: string): boolean {
    return this.#words?.test(text) ?? false;
  }

  get namesTool(): boolean {
    return this.#entries.some(({ matcher }) => matcher.namesTool);
  }

  matching(message: MessageFacts, names: string[]): Entry[] {
    return this.#entries.filter(({ matcher }) => matcher.matches(message, names));
  }

  /** The first of these rules that has a time left, which it takes. A promise only if the hub must be asked. */
  take(
    [entry, ...others]: Entry[],
    hub: HubControl | undefined,
  ): InterceptRule | undefined | Promise<InterceptRule | undefined> {
    if (entry?.rule.times === undefined) return entry?.rule;
    const alone = (): ReturnType<RuleBook['take']> =>
      this.#spend(entry.rule) ? entry.rule : this.take(others, hub);
    if (entry.isOwn || !hub) return alone();
    return hub
      .claim(entry.rule.id)
      .then((isGranted) => (isGranted ? entry.rule : this.take(others, hub)), alone);
  }

  #spend(rule: InterceptRule): boolean {
    if (!rule.times) return false;
    if (--rule.times === 0) this.#entries = this.#entries.filter((entry) => entry.rule !== rule);
    this.#refresh();
    return true;
  }

  #refresh(): void {
    const matchers = this.#entries.map(({ matcher }) => matcher);
    this.#signs = anyOf(matchers.map(({ sign }) => sign));
    this.#words = anyOf(matchers.filter((matcher) => matcher.mayMatch('in', {})).map(({ word }) => word));
  }
}

/** A letter that is spelled as an escape may be part of any word. */
const anyOf = (words: string[]): RegExp | undefined =>
  words.length > 0 ? new RegExp([...words, ESCAPED_LETTER.source].join('|'), 'i') : undefined;

function entryOf(rule: InterceptRule, isOwn: boolean): Entry {
  checkRule(rule.filter, rule.action, rule.times);
  return { rule: { ...rule }, matcher: matcherOf(rule.filter), isOwn };
}
