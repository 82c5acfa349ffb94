/** What a restart changed in a catalog. It follows from the listings around the restart, so a saved capture has it too. */
import type { CatalogBreak } from '../../diff/breaks';
import type { ChangeList } from '../../diff/changes';
import type { Listing } from '../../model/catalog';
import type { Connection, Restart } from '../../model/connection';
import { counted } from '../../model/phrases';
import type { RowIndex } from '../../model/rows/row-index';
import type { EngineContext } from '../context';
import type { Fate } from './catalogs';

export interface CatalogChanges {
  /** The restart's row. */
  row: number;
  connectionName: string;
  connectionOrdinal: number;
  /** Such as “2 tools added, 1 prompt changed”. */
  summary: string;
  changes: ChangeList;
  breaks: CatalogBreak[];
}

/** Some servers add tools just after the handshake. A later change to a list is not the restart's doing. */
const SETTLING_MS = 2000;

function listingAfter(
  rows: RowIndex,
  { listings, restarts }: Connection,
  restart: Restart,
): Listing | undefined {
  const until = restarts[restarts.indexOf(restart) + 1]?.row ?? Infinity;
  const later = listings.all.filter(({ row }) => row > restart.row && row < until);
  return later.findLast(({ row }) => rows.at(row) <= rows.at(later[0]!.row) + SETTLING_MS);
}

const NOUNS = ['tool', 'resource', 'template', 'prompt', 'skill'];

function summaryOf(fates: Map<string, Fate>): string {
  const entries = [...fates];
  const phrases = NOUNS.flatMap((noun) =>
    (['added', 'removed', 'changed'] as const).flatMap((wanted) => {
      const { length } = entries.filter(([name, fate]) => fate === wanted && name.startsWith(`${noun} `));
      return length > 0 ? `${counted(length, noun)} ${wanted}` : [];
    }),
  );
  return [...phrases, ...(fates.get('server') === 'changed' ? ['server info changed'] : [])].join(', ');
}

/** The timeline asks each time that it shows the restart's row. */
const known = new WeakMap<Restart, { pages: string; changes: Promise<CatalogChanges | undefined> }>();

/** Undefined if nothing changed, or if the catalog has not been listed again. */
export async function catalogChangesAfter(
  context: EngineContext,
  connection: Connection,
  restart: Restart,
): Promise<CatalogChanges | undefined> {
  const after = listingAfter(context.model.rows, connection, restart);
  if (!after) return undefined;
  async function compare(): Promise<CatalogChanges | undefined> {
    const before = connection.listings.latest(restart.row);
    if (!before) return undefined;
    const { compareListings } = await import('./catalogs');
    const { fates, changes, breaks } = await compareListings(context, before, after!, true);
    const { name: connectionName, ordinal: connectionOrdinal } = connection;
    const summary = summaryOf(fates);
    return summary
      ? { row: restart.row, connectionName, connectionOrdinal, summary, changes, breaks }
      : undefined;
  }
  const pages = Object.values(after.sections)
    .map((section) => section.at(-1)!.row)
    .join();
  if (known.get(restart)?.pages !== pages) known.set(restart, { pages, changes: compare() });
  return known.get(restart)!.changes;
}
