/** Finds what was recorded for a call, in time that does not depend on how many calls there are. */
import { DISTINCT, NUMBER_STAND_IN, unpadded, STAND_IN, UNNUMBERED } from '../capture/masking/stand-ins';
import { Json } from '../json/json';
import { numberKey } from '../json/numbers';
import { pathText, type Path } from '../json/path';
import { isObject } from '../json/values';
import type { Asked } from './protocol';

export type Key = Pick<Asked, 'dialect' | 'title' | 'args'>;

/** A tree of the places that are left out of a comparison. */
export type Holes = Map<string | number, Holes>;

export interface Entry<Value> {
  key: Key;
  /** Its arguments, in the form of `canonical`. */
  text: string;
  value: Value;
  /** The places that hold a masked secret, and the text around each secret. */
  secrets: { path: Path; around: string[] }[];
}

interface Bucket<Value> {
  exact: Map<string, Entry<Value>>;
  /** Calls with masked secrets, by where those are, and then by the rest of their arguments. */
  masked: Map<string, { holes: Holes; entries: Map<string, Entry<Value>[]> }>;
}

/** The same text for the same value, whatever the order of its members and the spelling of its numbers. */
export function canonical(json: Json, holes?: Holes): string {
  if (holes?.size === 0) return json.value === undefined ? '' : '?';
  if (Array.isArray(json.value))
    return `[${json.items.map((item, index) => canonical(item, holes?.get(index))).join()}]`;
  if (!isObject(json.value))
    return json.number === undefined ? JSON.stringify(json.value) : numberKey(json.text);
  const members = json.keys
    .sort()
    .map((key) => `${JSON.stringify(key)}:${canonical(json.get(key), holes?.get(key))}`);
  return `{${members.join()}}`;
}

const ANY_STAND_IN = new RegExp(`${STAND_IN.source.replace(/[()]/g, '')}|${UNNUMBERED}\\**`);

function secretsIn(json: Json): Entry<unknown>['secrets'] {
  if (json.number !== undefined)
    return json.text === NUMBER_STAND_IN ? [{ path: json.path, around: [] }] : [];
  if (json.string === undefined)
    return [...json.items, ...json.keys.map((key) => json.get(key))].flatMap(secretsIn);
  if (!DISTINCT.test(json.string)) return [];
  const around = unpadded(json.string).split(ANY_STAND_IN);
  return [{ path: json.path, around: around.length > 1 ? around : [] }];
}

/** Whether a value has all of the text that was not masked, in order. */
function fits(value: Json, around: string[]): boolean {
  if (around.length === 0) return true;
  const [text, first, last] = [value.string, around[0]!, around.at(-1)!];
  if (!text?.startsWith(first)) return false;
  let at = first.length;
  for (const piece of around.slice(1, -1)) {
    const found = text.indexOf(piece, at);
    if (found < 0) return false;
    at = found + piece.length;
  }
  return text.slice(at).endsWith(last);
}

const valueAt = (args: Json, path: Path): Json => path.reduce((json, step) => json.at(step), args);

/** The places at which a call has other text around a masked secret than the recorded one had. */
export const misfits = ({ secrets }: Entry<unknown>, args: Json): Path[] =>
  secrets.filter(({ path, around }) => !fits(valueAt(args, path), around)).map(({ path }) => path);

export function holesAt(paths: Path[]): Holes {
  const root: Holes = new Map();
  for (const path of paths) path.reduce((holes, step) => getOrAdd(holes, step, (): Holes => new Map()), root);
  return root;
}

export function getOrAdd<K, V>(map: Map<K, V>, key: K, create: () => V): V {
  if (!map.has(key)) map.set(key, create());
  return map.get(key)!;
}

/** A masked secret in a recorded call stands for any value. */
export class CallIndex<Value> {
  readonly #buckets = new Map<string, Bucket<Value>>();

  /** Returns the value of an equal call, or else adds a new one. */
  add(key: Key, create: () => Value): Value {
    const bucket = getOrAdd(this.#buckets, `${key.dialect} ${key.title}`, (): Bucket<Value> => ({
      exact: new Map(),
      masked: new Map(),
    }));
    const args = Json.parse(key.args);
    const text = canonical(args);
    return getOrAdd(bucket.exact, text, () => {
      const entry = { key, text, value: create(), secrets: secretsIn(args) };
      if (entry.secrets.length === 0) return entry;
      const paths = entry.secrets.map(({ path }) => path);
      const { holes, entries } = getOrAdd(bucket.masked, paths.map(pathText).sort().join(), () => ({
        holes: holesAt(paths),
        entries: new Map<string, Entry<Value>[]>(),
      }));
      getOrAdd(entries, canonical(args, holes), () => []).push(entry);
      return entry;
    }).value;
  }

  find(key: Key): Value | undefined {
    const bucket = this.#buckets.get(`${key.dialect} ${key.title}`);
    if (!bucket) return undefined;
    const args = Json.parse(key.args);
    const exact = bucket.exact.get(canonical(args));
    if (exact) return exact.value;
    for (const { holes, entries } of bucket.masked.values()) {
      const match = entries.get(canonical(args, holes))?.find((entry) => misfits(entry, args).length === 0);
      if (match) return match.value;
    }
    return undefined;
  }

  hasTitle({ dialect, title }: Key): boolean {
    return this.#buckets.has(`${dialect} ${title}`);
  }

  /** The calls of each title, in the order of their first recording. */
  get groups(): Map<string, Entry<Value>>[] {
    return Array.from(this.#buckets.values(), ({ exact }) => exact);
  }
}
