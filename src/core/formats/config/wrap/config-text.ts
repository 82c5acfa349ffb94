/** A config as text, with the place of each member, so that an edit leaves every other byte as it is. */
import type { Node } from 'jsonc-parser';
import type { AST } from 'toml-eslint-parser';
import type { JsonObject } from '../../../json/values';
import { UsageError } from '../../../net/usage-error';
import { looksLikeToml, parseConfig, readTree, startsWithString, withoutCodeFence } from '../syntax';

export type Range = [start: number, end: number];
export type Edit = [start: number, end: number, text: string];

export interface Member {
  start: number;
  /** In TOML's `servers.files.command = …`, where `command` starts. Otherwise the same as `start`. */
  nameStart: number;
  value: Range;
  /** Empty unless the value is a list. */
  items: Range[];
  /** Whether a comma comes between it and the next member. If not, a line break does. */
  takesComma: boolean;
}

type Found = (path: (string | number)[], member: Member) => void;

/** No member that starts a server lies deeper. */
const MAX_DEPTH = 6;

export class ConfigText {
  readonly #members = new Map<string, Member>();

  private constructor(
    readonly text: string,
    readonly root: JsonObject,
    readonly isToml: boolean,
  ) {}

  static async read(text: string, isTomlFile = false): Promise<ConfigText> {
    const bare = withoutCodeFence(text);
    const config = new ConfigText(
      text,
      await parseConfig(text, isTomlFile),
      isTomlFile || looksLikeToml(bare),
    );
    // Of two members with one name, the later counts.
    const found: Found = (path, member) => void config.#members.set(JSON.stringify(path), member);
    if (config.isToml) await findInToml(bare, found);
    else findInJson(bare, found);
    return config;
  }

  /** For a path that `root` has. */
  member(...path: string[]): Member {
    return this.#members.get(JSON.stringify(path))!;
  }

  slice([start, end]: Range): string {
    return this.text.slice(start, end);
  }

  /** If only indentation stands before a place, the line break and that indentation. Otherwise nothing. */
  breakBefore(offset: number): string {
    let start = offset;
    while (/[ \t]/.test(this.text[start - 1] ?? '')) start--;
    const lineBreak = /\r?\n$|\r$/.exec(this.text.slice(Math.max(start - 2, 0), start))?.[0];
    return lineBreak ? lineBreak + this.text.slice(start, offset) : '';
  }

  get lineBreak(): string {
    return /\r?\n/.exec(this.text)?.[0] ?? '\n';
  }

  /** The edits must not overlap. */
  edited(edits: Edit[]): string {
    let [text, done] = ['', 0];
    for (const [start, end, replacement] of edits.toSorted(([a], [b]) => a - b)) {
      text += this.text.slice(done, start) + replacement;
      done = end;
    }
    return text + this.text.slice(done);
  }
}

/** A string that JSON and TOML read alike. */
export const quoted = (text: string): string => JSON.stringify(text).replaceAll('\x7f', '\\u007f');

function findInJson(text: string, found: Found): void {
  const shift = Number(startsWithString(text));
  const rangeOf = ({ offset, length }: Node): Range => [offset - shift, offset - shift + length];
  function visit(object: Node | undefined, path: string[]): void {
    if (object?.type !== 'object' || path.length === MAX_DEPTH) return;
    for (const property of object.children!) {
      const [key, value] = property.children as [Node, Node];
      const [start] = rangeOf(key);
      const items = value.type === 'array' ? value.children!.map(rangeOf) : [];
      const inner = [...path, key.value as string];
      found(inner, { start, nameStart: start, value: rangeOf(value), items, takesComma: true });
      visit(value, inner);
    }
  }
  readTree(shift ? `{${text}\n}` : text, (root) => visit(root, []), text);
}

async function findInToml(text: string, found: Found): Promise<void> {
  const { parseTOML, getStaticTOMLValue, ParseError } = await import('toml-eslint-parser');
  function visit(
    body: (AST.TOMLKeyValue | AST.TOMLTable)[],
    path: (string | number)[],
    takesComma = false,
  ): void {
    for (const node of body) {
      if (node.type === 'TOMLTable') {
        visit(node.body, node.resolvedKey);
        continue;
      }
      const { key, value } = node;
      const inner = [...path, ...getStaticTOMLValue(key)];
      const items = value.type === 'TOMLArray' ? value.elements.map(({ range }) => range) : [];
      const nameStart = key.keys.at(-1)!.range[0];
      found(inner, { start: key.range[0], nameStart, value: value.range, items, takesComma });
      if (value.type === 'TOMLInlineTable') visit(value.body, inner, true);
    }
  }
  try {
    visit(parseTOML(text, { tomlVersion: 'latest' }).body[0].body, []);
  } catch (error) {
    if (!(error instanceof ParseError)) throw error;
    throw new UsageError(
      `The config is not valid TOML at line ${error.lineNumber}, column ${error.column + 1}.`,
    );
  }
}
