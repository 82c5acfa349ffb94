/** What a tap has seen of its server's tools, and which calls the destructive gate therefore holds. */
import { Json } from '../json/json';
import { membersOf } from '../json/text';
import { BoundedMap } from '../model/bounded-map';
import { oneLine } from '../model/phrases';

interface ListedTool {
  /** Completes a sentence that starts with its name. Absent if it is safe. */
  danger: string | undefined;
  /** Kept only if it mirrors an argument in a header. */
  schema: unknown;
}

const MAX_TOOLS = 50_000;

export class ToolListing {
  readonly #tools = new BoundedMap<ListedTool>(MAX_TOOLS);
  #isOutdated = false;

  /** Takes a result of tools/list. A first page replaces all that was listed before. */
  add(result: Json, isFirstPage: boolean): void {
    if (isFirstPage) this.#tools.clear();
    this.#isOutdated &&= !isFirstPage;
    for (const tool of result.get('tools').items) {
      const name = tool.get('name').string;
      // Of two tools with one name, the server may run either.
      if (name === undefined || this.#tools.get(name)?.danger) continue;
      const schema = tool.get('inputSchema');
      this.#tools.set(name, {
        danger: dangerOf(tool.get('annotations')),
        schema: schema.text.includes('x-mcp-header') ? schema.plain : undefined,
      });
    }
  }

  /** The server has said that its tools changed, so their hints vouch for nothing until they are listed again. */
  outdate(): void {
    this.#isOutdated = true;
  }

  schemaOf(name: string | undefined): unknown {
    return name === undefined ? undefined : this.#tools.get(name)?.schema;
  }

  /**
   * Why the gate holds what a client has sent, if it does. Servers differ on JSON that bends the rules, so whatever
   * one of them could take for a call of a destructive tool is held.
   */
  whyHeld(text: string, json: Json | undefined): string | undefined {
    if (!json)
      return text.includes('{')
        ? 'This is not JSON, and a lenient server may take it for a call of a tool.'
        : undefined;
    if (Array.isArray(json.value))
      return text.includes('{')
        ? 'This list is not a batch of messages, and may hold a call of a tool.'
        : undefined;
    const methods = spellingsOf('method', text);
    if (!methods.some(mayNameCall)) return undefined;
    const params = json.get('params');
    const name = params.get('name').string;
    if (
      methods.length > 1 ||
      spellingsOf('params', text).length > 1 ||
      spellingsOf('name', params.text).length > 1
    )
      return 'This call repeats a member, so servers may differ on which tool it names.';
    if (name === undefined) return 'This call does not name its tool plainly.';
    const tool = this.#tools.get(name);
    const danger = tool
      ? (tool.danger ??
        (this.#isOutdated ? 'has not been listed since the server changed its tools' : undefined))
      : 'is in no listing that this tap has seen, so it counts as destructive';
    return danger && `${oneLine(name)} ${danger}.`;
  }
}

function dangerOf(annotations: Json): string | undefined {
  const isDestructive = annotations.get('destructiveHint').value;
  if (annotations.get('readOnlyHint').value === true || isDestructive === false) return undefined;
  return isDestructive === true
    ? 'is marked as destructive'
    : 'is not marked as read-only or harmless, so it counts as destructive';
}

/** The values of all the members that a parser may take for this one. Go's ignores case, and a C string ends at a NUL. */
const spellingsOf = (key: string, text: string): string[] =>
  membersOf(text).flatMap(([name, value]) =>
    name.split('\0')[0]!.toUpperCase() === key.toUpperCase() ? [value] : [],
  );

/** A JavaScript server that looks a handler up by `["tools/call"]` finds it. */
const mayNameCall = (method: string): boolean =>
  method.startsWith('[') || /tools\/call/i.test(Json.parse(method).string ?? '');
