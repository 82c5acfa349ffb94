/** The entries of one listing as text, so that it can be compared with one from any capture. */
import type { ProtocolId } from '../../capture/records';
import type { Json } from '../../json/json';
import { withMembers } from '../../json/text';
import { CATALOG_KINDS, isLastPage, type Listing, type Section } from '../../model/catalog';
import type { Model } from '../../model/model';
import { sliceBreaks } from '../../net/ports/time-slices';
import type { EngineContext } from '../context';

export interface Entry {
  text: string;
  kind: Section;
  /** Where it was listed. A skill is in its agent's card. */
  section: Section;
}

export interface Snapshot {
  protocol: ProtocolId | undefined;
  /** By a name such as `tool add`. */
  byName: Map<string, Entry>;
  /** The sections that were listed to their last page, or are known to be empty. */
  whole: Set<Section>;
}

/** An agent has nothing but its card. An MCP server says which lists it lacks, and need not have templates. */
function emptySections({ rows }: Model, { row, sections }: Listing): Section[] {
  const [about] = sections.about ?? [];
  if (about?.member) return [...CATALOG_KINDS];
  const { connection } = rows.classOf(row);
  const empty: Section[] = ['skills', ...(about?.lacking ?? [])];
  for (const [, other] of rows.firsts())
    if (
      other.isUnknownMethod &&
      other.method === 'resources/templates/list' &&
      other.connection === connection
    )
      return [...empty, 'templates'];
  return empty;
}

export async function snapshotOf(
  { model, payloads, recorder }: EngineContext,
  listing: Listing,
  reworded = (text: string): string => text,
): Promise<Snapshot> {
  const pause = sliceBreaks(recorder.clock);
  const byName: Snapshot['byName'] = new Map();
  const whole = new Set(emptySections(model, listing));
  const nameCounts = new Map<string, number>();
  async function add(section: Section, items: Json[]): Promise<void> {
    const kind = section === 'about' ? 'skills' : section;
    const keys = kind === 'skills' ? ['id', 'name'] : ['uri', 'uriTemplate', 'name', 'id'];
    for (const item of items) {
      const id = keys.map((key) => item.get(key).string).find(Boolean);
      const name = reworded(`${kind.slice(0, -1)} ${id ?? '(no name)'}`);
      let [key, count] = [name, nameCounts.get(name) ?? 1];
      while (byName.has(key)) key = `${name} (${++count})`;
      nameCounts.set(name, count);
      byName.set(key, { text: reworded(item.text), kind, section });
      await pause();
    }
  }

  for (const { section, row, member } of Object.values(listing.sections).flat()) {
    const json = await payloads.result(row);
    if (!json) continue;
    await pause();
    if (section === 'about') {
      const text = member ? withMembers(json.text, { [member]: undefined }) : json.text;
      byName.set('server', { text: reworded(text), kind: section, section });
    }
    if (member) await add(section, json.get(member).items);
    // A tap may have joined between two pages.
    const hasStart = !listing.sections[section]![0]!.isContinuation;
    if (section === 'about' || (hasStart && isLastPage(json, member!))) whole.add(section);
    else whole.delete(section);
  }
  return { protocol: model.rows.classOf(listing.row).exchange?.request.protocol, byName, whole };
}
