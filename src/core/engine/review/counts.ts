/** Counts the tokens of catalogs and results. Each page and each result is counted once. */
import type { Json } from '../../json/json';
import { parsePath, pathText } from '../../json/path';
import { compact } from '../../json/text';
import { isLastPage, type CatalogPage } from '../../model/catalog';
import type { Finding } from '../../model/checks/findings';
import type { Connection } from '../../model/connection';
import { partsText } from '../../model/operations/content';
import type { Operation } from '../../model/operations/operation';
import { entriesIn, type Entry } from '../../model/review/entries';
import type { Pause } from '../../net/ports/time-slices';
import type { EngineContext } from '../context';
import { encodingFor } from './encoding';
import { tokensIn, type Count } from './tokenizer';

/** A tool, a skill, or what a server says of itself. */
export interface EntryTokens {
  kind: string;
  name: string;
  tokens: number;
  /** The shares of `tokens` that its description and its inputSchema take. */
  description: number;
  schema: number;
  row: number;
  path: string;
  findings: Pick<Finding, 'rule' | 'level' | 'message'>[];
}

export interface CatalogTokens {
  connection: string;
  address: string;
  total: number;
  /** False if the list of tools failed, is still loading, or was never asked for. */
  isWhole: boolean;
  entries: EntryTokens[];
}

export interface ResultTokens extends Count {
  connection: string;
  title: string;
  row: number;
  /** How many images and other files it holds. They are not counted. */
  files: number;
}

interface PageTokens {
  entries: Omit<EntryTokens, 'findings'>[];
  isLast: boolean;
}

const pageCounts = new WeakMap<CatalogPage, Promise<PageTokens>>();
const resultCounts = new WeakMap<object, Promise<ResultTokens>>();

function once<Key extends object, T>(known: WeakMap<Key, T>, key: Key, work: () => T): T {
  if (!known.has(key)) known.set(key, work());
  return known.get(key)!;
}

/** As a client writes it again for a model: without spaces, and with escapes such as \u00e9 undone. */
const written = (json: Json): string => JSON.stringify(json.plain) ?? compact(json.text);

/** A provider's API takes a tool's name, description and input schema. Its title, annotations and output schema stay with the client. */
function textOf({ kind, json }: Entry): string {
  if (kind !== 'tool') return json.string ?? written(json);
  const keys = ['name', 'description', 'inputSchema'].filter((key) => json.get(key).exists);
  return `{${keys.map((key) => `"${key}":${written(json.get(key))}`).join()}}`;
}

async function countPage({ payloads }: EngineContext, page: CatalogPage, pause: Pause): Promise<PageTokens> {
  const { section, row, member } = page;
  const json = await payloads.result(row);
  if (!json) return { entries: [], isLast: false };
  const entries: PageTokens['entries'] = [];
  const listed = entriesIn(json, member).map((entry) => ({
    entry,
    whole: textOf(entry),
    description: entry.description.string ?? '',
    schema: written(entry.json.get('inputSchema')),
  }));
  const encoding = encodingFor(
    listed.map(({ whole, description, schema }) => `${whole} ${description} ${schema}`).join(' '),
  );
  const count = async (text: string): Promise<number> => (await tokensIn(text, pause, encoding)).tokens;
  for (const { entry, whole, description, schema } of listed) {
    entries.push({
      kind: entry.kind,
      name: entry.name,
      tokens: await count(whole),
      description: await count(description),
      schema: await count(schema),
      row,
      path: pathText(entry.json.path),
    });
  }
  // An agent's card holds all of its skills, and an MCP server's greeting may say that it has no tools.
  const isLast =
    section === 'about' ? !!member || !!page.lacking?.includes('tools') : isLastPage(json, member!);
  return { entries, isLast };
}

/** Gives each entry the findings that point into it. */
function withFindings(entries: PageTokens['entries'], findings: Finding[]): EntryTokens[] {
  const byPath = new Map(
    entries.map((entry): [string, EntryTokens] => [entry.path, { ...entry, findings: [] }]),
  );
  for (const { rule, level, message, path = '' } of findings) {
    const steps = parsePath(path);
    const owner = [1, 2, 3].map((length) => byPath.get(pathText(steps.slice(0, length)))).find(Boolean);
    owner?.findings.push({ rule, level, message });
  }
  return [...byPath.values()];
}

export async function countCatalog(
  context: EngineContext,
  connection: Connection,
  pause: Pause,
): Promise<CatalogTokens> {
  let entries: EntryTokens[] = [];
  let isWhole = false;
  for (const page of connection.listings.pagesOf('about', 'tools')) {
    const counted = await once(pageCounts, page, () => countPage(context, page, pause));
    entries = entries.concat(withFindings(counted.entries, context.model.findings.onRow(page.row)));
    isWhole = counted.isLast;
  }
  // A tap may have joined between two pages.
  isWhole &&= !connection.listings.pagesOf('tools')[0]?.isContinuation;
  const total = entries.reduce((sum, { tokens }) => sum + tokens, 0);
  return { connection: connection.id, address: connection.record.address, total, isWhole, entries };
}

/** For an operation that has an `origin`. */
export function countResult(operation: Operation, pause: Pause): Promise<ResultTokens> {
  const { connection, title } = operation;
  const origin = operation.origin!;
  return once(resultCounts, origin, async () => {
    const parts = [...operation.artifactParts, ...operation.closingParts];
    const texts = parts.filter(({ type }) => type !== 'file');
    const count = await tokensIn(partsText(texts), pause);
    return {
      connection,
      title,
      row: origin.row,
      files: parts.length - texts.length,
      ...count,
    };
  });
}
