import { sha256 } from '@noble/hashes/sha2.js';
import { encodePooled, toBase64 } from '../../framing/bytes';
import type { Json } from '../../json/json';
import { pathText } from '../../json/path';
import { asArray } from '../../json/values';
import { BoundedMap } from '../../model/bounded-map';
import type { CatalogPage } from '../../model/catalog';
import { factsOf } from '../../model/checks/reporter';
import type { Connection } from '../../model/connection';
import { entriesIn, quotedName, titleOf, valuesIn, type Entry } from '../../model/review/entries';
import { CHANGED } from '../../model/review/rules';
import { sliceBreaks } from '../../net/ports/time-slices';
import type { EngineContext } from '../context';
import type { Fingerprint, FingerprintStore } from './fingerprint-store';

/** Two for each of 10,000 tools. */
const MAX_FINGERPRINTS = 20_000;
/** Each note is a record of the capture. */
const MAX_NOTES = 1000;
const HASH_BYTES = 12;
/** Stored for a description that has changed, until the user has read the note. It equals no hash. */
const UNREAD = '';

interface Described {
  subject: string;
  text: string;
  at: Json;
  /** The start of a sentence about it. */
  title: string;
}

interface Hashed extends Described {
  key: string;
  hash: string;
  row: number;
}

const compared = new WeakSet<CatalogPage>();
/** The texts that each connection has met, so that listing one again draws no second note. */
const met = new WeakMap<Connection, BoundedMap<string>>();

/**
 * A weaker hash would let a server choose a new description with the old fingerprint. `crypto.subtle` is slower for
 * many short texts, and is missing from pages that are served over plain HTTP.
 */
const hashOf = (text: string): string => toBase64(sha256(encodePooled(text)).slice(0, HASH_BYTES));

function describedIn(entry: Entry, server: string): Described[] {
  const { kind, name, json, description } = entry;
  const text = description.string ?? '';
  // Another server may have taken the port, and all servers have instructions by the same name.
  if (!name) return [{ subject: `${kind} ${server}`, text, at: description, title: titleOf(entry) }];
  const noun = `the ${kind} ${quotedName(name)}`;
  const own = { subject: `${kind} ${name}`, text, at: description, title: `The description of ${noun}` };
  if (kind === 'skill') return [own];
  const at = json.get(kind === 'tool' ? 'inputSchema' : 'arguments');
  const texts = [...valuesIn(at)].flatMap((value) => value.get('description').string ?? []);
  const title = `The description of an argument of ${noun}`;
  return [own, { subject: `arguments ${own.subject}`, text: JSON.stringify(texts.sort()), at, title }];
}

const pagesOf = ({ listings }: Connection): CatalogPage[] => listings.pagesOf('about', 'tools', 'prompts');

async function* hashesIn(
  { payloads, recorder }: EngineContext,
  server: string,
  pages: CatalogPage[],
): AsyncGenerator<Hashed> {
  const pause = sliceBreaks(recorder.clock);
  for (const { row, member } of pages) {
    if (payloads.model.rows.classOf(row).isInjected) continue;
    const json = await payloads.result(row);
    const all = json ? entriesIn(json, member).flatMap((entry) => describedIn(entry, server)) : [];
    // Of two tools with one name, the last counts.
    for (const described of new Map(all.map((each) => [each.subject, each])).values()) {
      await pause();
      yield { ...described, key: hashOf(described.subject), hash: hashOf(described.text), row };
    }
  }
}

/** What is no longer listed stays known, since a tool may come back changed. */
async function knownOf({ place }: Connection, store: FingerprintStore): Promise<BoundedMap<string>> {
  const known = new BoundedMap<string>(MAX_FINGERPRINTS);
  for (const pair of asArray(await store.read(place)))
    if (Array.isArray(pair) && pair.every((hash) => typeof hash === 'string'))
      known.set(...(pair as Fingerprint));
  return known;
}

function note({ model, recorder }: EngineContext, { title, at, row }: Hashed): void {
  // That rule has said it already, of a change within one session.
  if (
    model.findings
      .onRow(row)
      .some(({ rule, path }) => rule === 'mcp-tool-changed' && path === pathText(at.path))
  )
    return;
  const { request } = model.rows.calls.get(row)?.exchange ?? model.rows.classOf(row).exchange!;
  const facts = factsOf(CHANGED, `${title} has changed since an earlier visit.`, { from: 'server' }, { at });
  recorder.record({ type: 'finding', exchange: request.exchange, ...facts });
}

/** Records a finding for each description that differs from its stored fingerprint, and stores those of new ones. */
export async function noteChanges(
  context: EngineContext,
  connection: Connection,
  store: FingerprintStore,
): Promise<void> {
  const pages = pagesOf(connection).filter((page) => !compared.has(page));
  if (pages.length === 0) return;
  for (const page of pages) compared.add(page);
  const latest = met.get(connection) ?? new BoundedMap<string>(MAX_FINGERPRINTS);
  met.set(connection, latest);
  // Hashing a long list would hold up both its showing and its checks.
  const { model, changes } = context;
  while (model.backlog.isBehind && !context.isHungUp) await changes.after(changes.version);

  const known = await knownOf(connection, store);
  let notes = 0;
  for await (const hashed of hashesIn(context, connection.name, pages)) {
    const { key, hash } = hashed;
    const isChanged = (known.get(key) ?? hash) !== hash;
    if (isChanged && latest.get(key) !== hash && ++notes <= MAX_NOTES) note(context, hashed);
    known.set(key, isChanged ? UNREAD : hash);
    latest.set(key, hash);
  }
  await store.write(connection.place, [...known]);
}

/** From now on, the server's descriptions are compared with those that this connection has. */
export async function markRead(
  context: EngineContext,
  connection: Connection,
  store: FingerprintStore,
): Promise<void> {
  const known = await knownOf(connection, store);
  for await (const { key, hash } of hashesIn(context, connection.name, pagesOf(connection)))
    known.set(key, hash);
  await store.write(connection.place, [...known]);
}

export function sayNotKept({ model }: EngineContext, { id }: Connection, { message }: Error): void {
  model.findings.cannotSee(CHANGED, id, `The fingerprints of descriptions could not be kept: ${message}`);
}
