/** What a tap has seen of its server's tools, and which calls the destructive gate therefore holds. */
import { headerValue } from '../capture/headers';
import type { Header } from '../capture/records';
import type { Frame } from '../framing/frame';
import { Json } from '../json/json';
import { membersOf, type Member } from '../json/text';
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
    const members = membersOf(text);
    const methods = spellingsOf('method', members);
    if (!methods.some(mayNameCall)) return undefined;
    const params = json.get('params');
    const name = params.get('name').string;
    if (
      methods.length > 1 ||
      spellingsOf('params', members).length > 1 ||
      spellingsOf('name', membersOf(params.text)).length > 1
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

/** Why the server may read a client's frame otherwise than the tap does, if it may. `headers` are its request's. */
export function doubtAbout({ text = '', type }: Frame, headers: Header[]): string | undefined {
  if (type === 'line' && text.trim().includes('\r'))
    return 'This line has a carriage return, at which some servers start another message.';
  const charsets = headerValue(headers, 'content-type')?.match(/charset\s*=[^;]*/gi) ?? [];
  const isPlain =
    text === '' || charsets.every((charset) => /=\s*"?(utf-?8|us-ascii|iso-8859-1)"?\s*$/i.test(charset));
  return isPlain ? undefined : 'This body is not in UTF-8, so the tap cannot tell whether it calls a tool.';
}

function dangerOf(annotations: Json): string | undefined {
  const isDestructive = annotations.get('destructiveHint').value;
  if (annotations.get('readOnlyHint').value === true || isDestructive === false) return undefined;
  return isDestructive === true
    ? 'is marked as destructive'
    : 'is not marked as read-only or harmless, so it counts as destructive';
}

/** The values of all the members that a parser may take for this one. Go's ignores case, and a C string ends at a NUL. */
function spellingsOf(key: string, members: Member[]): string[] {
  const wanted = key.toUpperCase();
  const beforeNul = (name: string): string =>
    name.includes('\0') ? name.slice(0, name.indexOf('\0')) : name;
  return members.filter(([name]) => beforeNul(name).toUpperCase() === wanted).map(([, value]) => value);
}

/** A JavaScript server that looks a handler up by `["tools/call"]` finds it. */
const mayNameCall = (method: string): boolean =>
  method.startsWith('[') || /tools\/call/i.test(Json.parse(method).string ?? '');
