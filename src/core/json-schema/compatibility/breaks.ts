/**
 * Which changes to a schema break clients. Whatever a sender may send, its receiver must take. For input, an old
 * client sends to the new server. For output, the new server sends to an old client.
 */
import type { Json } from '../../json/json';
import { pathText } from '../../json/path';
import { compact } from '../../json/text';
import { isObject, MAX_DEPTH } from '../../json/values';
import {
  type Alternative,
  alternativesOf,
  identityOf,
  type Kind,
  kindOf,
  referenced,
  splitBy,
  tagsOf,
  TooComplex,
} from './alternatives';
import { maxItemsOf, type Unmet, unmetConstraints } from './constraints';

export interface SchemaBreak {
  /** Such as `.lines[].sku`. It is empty for the whole value. */
  place: string;
  /** Follows the place, as in "is now required". */
  change: string;
  /** It cannot be shown to be safe, as with a pattern that changed. */
  isUncertain?: boolean | undefined;
}

const MAX_STEPS = 200_000;
/** A definition that is used in many places could otherwise multiply its breaks at each level. */
const MAX_BREAKS = 1000;
const NAMED_VALUES = 8;

const at = (step: string, breaks: SchemaBreak[]): SchemaBreak[] =>
  breaks.map((found) => ({ ...found, place: step + found.place }));

const stepOf = (key: string): string => pathText(['_', key]).slice(1);

function typeText(ways: Alternative[]): string {
  const kinds = new Set(ways.flatMap((way) => way.kinds));
  if (kinds.size === 7) return 'any';
  if (kinds.has('number')) kinds.delete('integer');
  return [...kinds].join(' or ') || 'none';
}

function valuesText(values: Json[]): string {
  const named = values.slice(0, NAMED_VALUES).map(({ text }) => compact(text));
  return named.join(', ') + (values.length > NAMED_VALUES ? ` and ${values.length - NAMED_VALUES} more` : '');
}

const isClosed = (way: Alternative): boolean =>
  way.all('additionalProperties').some(({ value }) => value === false);

const leadingItems = (way: Alternative): Json[][] =>
  [...way.all('prefixItems'), ...way.all('items')].map(({ items }) => items);

/** The schemas of the item at an index. Draft 7 lists a tuple's in `items`, and the rest in `additionalItems`. */
const itemAt = (way: Alternative, index: number): Json[] =>
  way.layers
    .map((layer) => {
      const isDraft7 = Array.isArray(layer.get('items').value);
      const leading = layer.get(isDraft7 ? 'items' : 'prefixItems').items;
      return leading[index] ?? layer.get(isDraft7 ? 'additionalItems' : 'items');
    })
    .filter(({ value }) => isObject(value) || value === false);

class SchemaComparison {
  readonly #isInput: boolean;
  readonly #roots: [sender: Json, receiver: Json];
  readonly #ids = new Map<unknown, number>();
  /** A pair that is still being compared counts as compatible, which ends a recursive schema. */
  readonly #known = new Map<string, SchemaBreak[]>();
  /** The pairs that were found compatible, perhaps on that assumption. */
  readonly #assumed: string[] = [];
  readonly #tags = new WeakMap<Alternative, Map<string, Json>>();
  #depth = 0;
  #steps = 0;

  constructor(old: Json, now: Json, isInput: boolean) {
    this.#isInput = isInput;
    this.#roots = this.#swapped(old, now);
  }

  run(): SchemaBreak[] {
    return this.#compare([this.#roots[0]], [this.#roots[1]]);
  }

  /** Turns old and new into sender and receiver, and back. */
  #swapped<T>(a: T, b: T): [T, T] {
    return this.#isInput ? [a, b] : [b, a];
  }

  #idOf(schemas: Json[]): string {
    for (const { value } of schemas) if (!this.#ids.has(value)) this.#ids.set(value, this.#ids.size);
    return schemas.map(({ value }) => this.#ids.get(value)).join();
  }

  #compare(sent: Json[], taken: Json[]): SchemaBreak[] {
    const pair = `${this.#idOf(sent)} ${this.#idOf(taken)}`;
    const known = this.#known.get(pair);
    if (known) return known;
    if (++this.#depth > MAX_DEPTH) throw new TooComplex();
    this.#known.set(pair, []);
    const assumedBefore = this.#assumed.length;
    const all = this.#compareUnions(
      alternativesOf(this.#roots[0], sent),
      alternativesOf(this.#roots[1], taken),
    );
    const breaks = [...new Map(all.map((found) => [`${found.place} ${found.change}`, found])).values()];
    if (breaks.length === 0) this.#assumed.push(pair);
    else for (const doubtful of this.#assumed.splice(assumedBefore)) this.#known.delete(doubtful);
    this.#known.set(pair, breaks.slice(0, MAX_BREAKS));
    this.#depth--;
    return this.#known.get(pair)!;
  }

  #compareUnions(senders: Alternative[], receivers: Alternative[]): SchemaBreak[] {
    const breaks: SchemaBreak[] = [];
    const refused: Json[] = [];
    const listed = new Set(receivers.flatMap(({ values }) => [...(values?.keys() ?? [])]));
    const add = (change: string): number => breaks.push({ place: '', change });
    for (const sender of senders)
      for (const kind of sender.kinds) {
        const takers = receivers.filter(({ kinds }) => kinds.includes(kind));
        const values = sender.values && [...sender.values].filter(([, value]) => kindOf(value) === kind);
        const unlisted = values?.filter(([id]) => !listed.has(id)).map(([, value]) => value);
        const open = takers.filter((taker) => !taker.values);
        if (unlisted?.length === 0) continue;
        if (takers.length === 0) {
          const [old, now] = this.#swapped(senders, receivers).map(typeText);
          add(`changed type from ${old} to ${now}`);
        } else if (open.length > 0) breaks.push(...this.#nearest(sender, open, kind));
        else if (unlisted) refused.push(...unlisted);
        else if (kind !== 'null' && !(kind === 'boolean' && listed.has('true') && listed.has('false'))) {
          const only = valuesText(receivers.flatMap((way) => [...(way.values?.values() ?? [])]));
          add(this.#isInput ? `now takes only ${only}` : `is no longer limited to ${only}`);
        }
      }
    if (refused.length > 0) add(this.#refusal(refused));
    return breaks;
  }

  /** Nothing if one of the receiver's alternatives fits, and else the breaks of that which fits best. */
  #nearest(sender: Alternative, receivers: Alternative[], kind: Kind): SchemaBreak[] {
    let best: SchemaBreak[] | undefined;
    let wrongTag: SchemaBreak | undefined;
    for (const receiver of receivers) {
      if (++this.#steps > MAX_STEPS) throw new TooComplex();
      const mismatch = kind === 'object' ? this.#tagBreak(sender, receiver) : undefined;
      wrongTag ??= mismatch;
      if (mismatch) continue;
      const breaks = [
        ...unmetConstraints(sender, receiver, kind).map((unmet) => this.#constraintBreak(unmet)),
        ...this.#outsideReferences(sender, receiver),
        ...(kind === 'object' ? this.#compareMembers(sender, receiver) : []),
        ...(kind === 'array' ? this.#compareItems(sender, receiver) : []),
      ];
      if (breaks.length === 0) return breaks;
      if (!best || breaks.length < best.length) best = breaks;
    }
    return (kind === 'object' && this.#byTag(sender, receivers)) || (best ?? [wrongTag!]);
  }

  /** An object whose member lists several values may fit a tagged union, with each value in another alternative. */
  #byTag(sender: Alternative, receivers: Alternative[]): SchemaBreak[] | undefined {
    if (receivers.length < 2) return undefined;
    for (const key of this.#tagsOf(receivers[0]!, 1).keys()) {
      const cases = splitBy(sender, key, this.#roots[0]);
      if (cases.length > 1) return cases.flatMap((each) => this.#nearest(each, receivers, 'object'));
    }
    return undefined;
  }

  #tagsOf(way: Alternative, side: number): Map<string, Json> {
    if (!this.#tags.has(way)) this.#tags.set(way, tagsOf(way, this.#roots[side]!));
    return this.#tags.get(way)!;
  }

  /** Objects with different tags are different things, so their other members are not compared. */
  #tagBreak(sender: Alternative, receiver: Alternative): SchemaBreak | undefined {
    for (const [key, value] of this.#tagsOf(sender, 0)) {
      const wanted = this.#tagsOf(receiver, 1).get(key);
      if (wanted && identityOf(wanted) !== identityOf(value))
        return { place: stepOf(key), change: this.#refusal([value]) };
    }
    return undefined;
  }

  #refusal(values: Json[]): string {
    return `${this.#isInput ? 'no longer takes' : 'may now be'} ${valuesText(values)}`;
  }

  #constraintBreak({ sender, receiver, isUncertain }: Unmet): SchemaBreak {
    const [old, now] = this.#swapped(sender, receiver);
    const change =
      old && now ? `went from ${old} to ${now}` : now ? `now has ${now}` : `no longer has ${old}`;
    return { place: '', change, isUncertain };
  }

  /** A reference that cannot be followed is known to agree only with itself. */
  #outsideReferences(sender: Alternative, receiver: Alternative): SchemaBreak[] {
    const [own, wanted] = [sender, receiver].map(({ layers }, side) =>
      layers
        .filter((layer) => layer.get('$ref').exists && !referenced(this.#roots[side]!, layer))
        .map((layer) => `$ref ${layer.get('$ref').text}`),
    );
    return wanted!
      .filter((reference) => !own!.includes(reference))
      .map((reference) => this.#constraintBreak({ sender: own![0], receiver: reference, isUncertain: true }));
  }

  *#compareMembers(sender: Alternative, receiver: Alternative): Generator<SchemaBreak> {
    const [sent, taken] = [sender.properties, receiver.properties];
    const [old, now] = this.#swapped(sent, taken);
    const [sentRest, takenRest] = [sender.all('additionalProperties'), receiver.all('additionalProperties')];
    // Below the top, an object that declares no members takes any, unless it has just an empty list of them.
    const isFreeForm = (way: Alternative, { size }: typeof sent): boolean =>
      this.#depth > 1 &&
      size === 0 &&
      !isClosed(way) &&
      (way.all('additionalProperties').length > 0 || way.all('properties').length === 0);
    const [sendsAny, takesAny] = [isFreeForm(sender, sent), isFreeForm(receiver, taken)];
    const [given, needed] = [sender.required, receiver.required];

    for (const key of new Set([...old.keys(), ...now.keys(), ...needed])) {
      const place = stepOf(key);
      // A server ignores an argument that it has dropped, which harms a client as much as a refusal.
      if (old.has(key) && !now.has(key) && !(this.#isInput && takesAny)) {
        yield { place, change: 'was removed' };
        continue;
      }
      if (needed.has(key) && !given.has(key)) {
        const required = old.has(key) ? 'is now required' : 'is new and required';
        yield { place, change: this.#isInput ? required : 'may now be missing' };
      }
      const own = sent.get(key) ?? (sendsAny ? sentRest : undefined);
      const wanted = taken.get(key) ?? (isClosed(receiver) ? undefined : takenRest);
      if (own && wanted) yield* at(place, this.#compare(own, wanted));
    }

    // A member that was added to a result breaks no client, since clients validate with the schema that is listed now.
    if (isClosed(sender) || (isClosed(receiver) && !this.#isInput)) return;
    if (isClosed(receiver)) yield { place: '', change: 'no longer takes members that it does not declare' };
    else if (takenRest.length > 0) yield* at('.*', this.#compare(sentRest, takenRest));
    else if (this.#isInput && sendsAny && !takesAny && sentRest.length > 0)
      yield { place: '', change: 'may now ignore members that it does not declare', isUncertain: true };
  }

  *#compareItems(sender: Alternative, receiver: Alternative): Generator<SchemaBreak> {
    const count = Math.max(0, ...[sender, receiver].flatMap(leadingItems).map(({ length }) => length));
    for (let index = 0; index <= count && index < maxItemsOf(sender); index++) {
      const wanted = itemAt(receiver, index);
      if (wanted.length > 0)
        yield* at(index < count ? `[${index}]` : '[]', this.#compare(itemAt(sender, index), wanted));
    }
  }
}

export function schemaBreaks(old: Json, now: Json, role: 'input' | 'output'): SchemaBreak[] {
  if (old.text === now.text) return [];
  try {
    if (old.value !== old.plain || now.value !== now.plain) throw new TooComplex();
    return new SchemaComparison(old, now, role === 'input').run();
  } catch (error) {
    if (!(error instanceof TooComplex)) throw error;
    return [{ place: '', change: 'changed, and is too complex to compare', isUncertain: true }];
  }
}
