import { deepCompareStrict } from '@cfworker/json-schema';
import { isMasked } from '../../../capture/masking/stand-ins';
import type { Json } from '../../../json/json';
import { asObject, type JsonObject } from '../../../json/values';
import { BoundedMap } from '../../../model/bounded-map';
import { sessionKey, userKey } from '../facts';
import type { Answer, Payload } from '../schema/payload';

const MAX_USERS = 100;
const MAX_TOOLS = 10_000;

interface Listed {
  /** Absent if it is too deep to work with, or two tools have its name. */
  definition: JsonObject | undefined;
  cursor: string | undefined;
  /** The row in which it was last listed. */
  row: number;
  /** The row in which it was first listed with this definition. */
  since: number;
}

/** The tools as one user was shown them. */
interface View {
  tools: BoundedMap<Listed>;
  session: string;
  /** The row in which the latest listing began. */
  listedAt: number;
  /** What was listed before this row may have changed. */
  outdatedAt: number;
}

interface ListedTool {
  tool: Json;
  name: string;
  isDuplicate: boolean;
  /** The members that differ from an earlier listing. */
  changes: string[];
}

/** A value may be masked in one listing and not in the other. */
const differ = (a: unknown, b: unknown): boolean =>
  !deepCompareStrict(a, b) && !isMasked(JSON.stringify([a, b]));

function changesBetween(old: JsonObject | undefined, now: JsonObject | undefined): string[] {
  if (!old || !now) return [];
  return [...new Set([...Object.keys(now), ...Object.keys(old)])].filter(
    (key) => Object.hasOwn(old, key) !== Object.hasOwn(now, key) || differ(old[key], now[key]),
  );
}

const viewKey = ({ revision, call }: Answer): string => `${revision} ${userKey(call)}`;

/** Remembers the tools that each user was shown. The catalog holds only the latest list, whoever asked for it. */
export class ListedTools {
  readonly #views = new BoundedMap<View>(MAX_USERS);
  /** Whether any tool was listed with an outputSchema. */
  hasOutputSchemas = false;

  /** Takes note of a payload, and returns its tools if it is a page of tools/list. */
  read(payload: Payload): ListedTool[] {
    const { method, message } = payload;
    if (payload.kind === 'result' && method === 'tools/list') return this.#readPage(payload);
    if (method === 'notifications/tools/list_changed' || method === 'initialize') {
      const session = sessionKey(message.exchange);
      for (const view of this.#views.values()) if (view.session === session) view.outdatedAt = message.row;
    }
    return [];
  }

  /** The definition that held from the call until its answer, as far as the traffic shows. */
  definitionFor(answer: Answer): JsonObject | undefined {
    const { params, exchange } = answer.call;
    const view = this.#views.get(viewKey(answer));
    const listed = view?.tools.get(params.get('name').string ?? '');
    if (!view || !listed) return undefined;
    const isCurrent =
      view.session === sessionKey(exchange) &&
      listed.row > view.outdatedAt &&
      listed.since < exchange.firstRow;
    return isCurrent ? listed.definition : undefined;
  }

  #readPage(page: Answer): ListedTool[] {
    const { call, json, message } = page;
    const { row } = message;
    const session = sessionKey(call.exchange);
    const view = this.#views.get(viewKey(page)) ?? {
      tools: new BoundedMap(MAX_TOOLS),
      session,
      listedAt: row,
      outdatedAt: -1,
    };
    this.#views.set(viewKey(page), view);
    if (view.session !== session) Object.assign(view, { session, outdatedAt: row - 1 });
    const cursor = call.params.get('cursor').string;
    if (cursor === undefined) view.listedAt = row;

    return json.get('tools').items.flatMap((tool) => {
      const name = tool.get('name').string;
      this.hasOutputSchemas ||= tool.get('outputSchema').exists;
      return name === undefined ? [] : { tool, name, ...remember(view, name, tool, cursor, row) };
    });
  }
}

/** Puts a listed tool into the view, and says how it relates to the one that had its name. */
function remember(
  view: View,
  name: string,
  tool: Json,
  cursor: string | undefined,
  row: number,
): Pick<ListedTool, 'isDuplicate' | 'changes'> {
  const earlier = view.tools.get(name);
  const definition = tool.plain === undefined ? undefined : asObject(tool.value);
  const changes = earlier?.row === row ? [] : changesBetween(earlier?.definition, definition);
  const isOfThisListing =
    earlier !== undefined && earlier.row >= Math.max(view.listedAt, view.outdatedAt + 1);
  // The same tool on two pages is allowed: the list may have shifted between them.
  const isDuplicate =
    isOfThisListing && (earlier.row === row || (earlier.cursor !== cursor && changes.length > 0));
  const since = earlier?.definition && changes.length === 0 ? earlier.since : row;
  view.tools.set(name, { definition: isDuplicate ? undefined : definition, cursor, row, since });
  return { isDuplicate, changes: isDuplicate ? [] : changes };
}
