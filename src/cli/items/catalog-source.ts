/** The catalog of a live server, or that in a capture. */
import { clock } from '../../browser/clock';
import type { Snapshot } from '../../core/engine/compare/snapshot';
import { createEngine, type Engine } from '../../core/engine/engine';
import { readRecording } from '../../core/formats/read-recording';
import { oneLine, quoted } from '../../core/model/phrases';
import { NO_NETWORK } from '../../core/net/ports/no-network';
import { UsageError } from '../../core/net/usage-error';
import { EXIT, timedOut } from '../exit';
import { loadCapture } from '../inputs/load-capture';
import { tell } from '../terminal';
import type { ServerWords } from './command-line';
import { catalogProblem } from './find-item';
import { withItems } from './read-catalog';

export interface NamedCatalog {
  /** The user's name for the server, if it has one, then its own, and last its address. */
  names: string[];
  snapshot: Snapshot;
}

const catalogEngine = (): Engine =>
  createEngine({ networks: { direct: NO_NETWORK }, clock, isChecked: false });

/** The last catalog of each server. */
async function catalogsIn(engine: Engine): Promise<NamedCatalog[]> {
  const catalogs = new Map<string, NamedCatalog>();
  for (const { id, name, identity, place } of engine.connections()) {
    const snapshot = await engine.latestCatalog(id);
    const key = `${name} ${place}`;
    // A client may connect again, and then list less than before.
    const isFullest = snapshot && snapshot.whole.size >= (catalogs.get(key)?.snapshot.whole.size ?? 0);
    if (isFullest) catalogs.set(key, { names: [name, identity?.name ?? name, place], snapshot });
  }
  return [...catalogs.values()];
}

export async function recordedCatalogs(path: string): Promise<NamedCatalog[]> {
  const engine = catalogEngine();
  await loadCapture(engine, path);
  const catalogs = await catalogsIn(engine);
  if (catalogs.length > 0) return catalogs;
  throw new UsageError(
    `${path} holds no catalog or agent card. To save one: wirelens list SERVER --save FILE`,
  );
}

export async function liveCatalog(server: ServerWords): Promise<NamedCatalog[]> {
  let catalogs: NamedCatalog[] = [];
  await withItems(server, async (_items, engine, connection) => {
    const problem = catalogProblem(engine, connection);
    if (problem) tell(problem);
    // Masked as a baseline is, or each secret would be a change, and be printed.
    const masked = catalogEngine();
    await masked.load(await readRecording(await engine.exported({ format: 'wirelens' })));
    catalogs = await catalogsIn(masked);
    return EXIT.fine;
  });
  if (catalogs.length > 0) return catalogs;
  throw new UsageError(`${timedOut() ?? 'The server listed nothing'}, so nothing was compared.`);
}

/** A capture may hold several servers. The one that is meant has the given name, or that of the other side. */
export function pickCatalog(
  side: string,
  catalogs: NamedCatalog[],
  others: NamedCatalog[],
  wanted: string | undefined,
): Snapshot {
  const sought = wanted === undefined ? others.flatMap(({ names }) => names) : [wanted];
  const [match, ...more] =
    catalogs.length > 1
      ? catalogs.filter(({ names }) => names.some((name) => sought.includes(name)))
      : catalogs;
  if (match && more.length === 0) return match.snapshot;
  const choices = catalogs.map(({ names }) => `${quoted(names[0]!)} at ${oneLine(names.at(-1)!)}`).join(', ');
  throw new UsageError(
    `${side} holds several servers: ${choices}. Give --server the name or the address of one.`,
  );
}
