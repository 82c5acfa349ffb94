import { createScanner, type Node, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import { withoutBom } from '../../framing/bytes';
import { asObject, type JsonObject } from '../../json/values';
import { UsageError } from '../../net/usage-error';

export const BACKSLASH_HINT = 'In a Windows path, write each \\ as \\\\ or /.';

/** The line and the column count from 1. */
export interface SyntaxPlace {
  line: number;
  column: number;
}

const invalid = (problem: string, line: number, column: number, hint: string): UsageError & SyntaxPlace =>
  Object.assign(
    new UsageError(`The config is not valid ${problem} at line ${line}, column ${column}.${hint}`),
    { line, column },
  );

/** Whether a text has a line that only Codex's config, or an entry of it, would have. */
export const looksLikeToml = (text: string): boolean =>
  /^[ \t]*(?:\[ *mcp_servers\b|mcp_servers *[.=]|(?:url|command) += +["'])/m.test(text);

export async function parseConfig(text: string, isToml = false): Promise<JsonObject> {
  const bare = withoutCodeFence(withoutBom(text));
  return asObject(isToml || looksLikeToml(bare) ? await parseToml(bare) : parseJsonc(bare));
}

async function parseToml(text: string): Promise<unknown> {
  const { parse, TomlError } = await import('smol-toml');
  try {
    return parse(text, { integersAsBigInt: 'asNeeded' });
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    // The rest of the message quotes the file, which may hold a secret.
    const what = /^(?:Invalid TOML document: )?(.*)/.exec(error.message)![1]!;
    const rest = text.split(/\r?\n/)[error.line - 1]?.slice(error.column - 1) ?? '';
    const hint = /escape/.test(what) ? ` ${BACKSLASH_HINT}` : hintFor(what, rest);
    throw invalid(`TOML: ${what}`, error.line, error.column, hint);
  }
}

/**
 * Parses JSON with comments and trailing commas, or members without their outer braces. Numbers come back
 * as the text they were written as: they end up as arguments, where a long id must keep its digits.
 */
function parseJsonc(text: string): unknown {
  const opener = startsWithString(text) ? '{' : '';
  const source = opener ? `{${text}\n}` : text;
  return readTree(source, (root) => root && valueOf(root, source), text);
}

/** Has `read` walk the tree of JSON with comments. If `source` wraps the user's text in braces, errors refer to `text`. */
export function readTree<T>(source: string, read: (root: Node | undefined) => T, text = source): T {
  const errors: ParseError[] = [];
  try {
    const root = parseTree(source, errors, { allowTrailingComma: true, allowEmptyContent: true });
    if (errors[0])
      throw syntaxError(text, { ...errors[0], offset: errors[0].offset - Number(text !== source) });
    return read(root);
  } catch (error) {
    if (error instanceof UsageError) throw error;
    throw new UsageError('The config is nested too deeply to read. Check that it is the right file.');
  }
}

export function startsWithString(text: string): boolean {
  const scanner = createScanner(text, true);
  scanner.scan();
  return text[scanner.getTokenOffset()] === '"';
}

export function valueOf(node: Node, source: string): unknown {
  const children = (node.children ?? []).map((child) => valueOf(child, source));
  if (node.type === 'object') return Object.fromEntries(children as [string, unknown][]);
  if (node.type === 'array' || node.type === 'property') return children;
  return node.type === 'number' ? source.slice(node.offset, node.offset + node.length) : node.value;
}

function syntaxError(text: string, { error, offset, length }: ParseError): UsageError {
  const what = printParseErrorCode(error).replace(/\B[A-Z](?=[a-z])/g, ' $&');
  const lines = text.slice(0, offset).split(/\r\n?|\n/);
  const isCutShort = offset >= text.length && lines.length === 1 && /(?:^|\s)\/\/.*\}/.test(text);
  const hint = isCutShort ? COMMENT_HINT : hintFor(what, text.slice(offset, offset + length));
  return invalid(`JSON: ${what.toLowerCase()}`, lines.length, lines.at(-1)!.length + 1, hint);
}

const COMMENT_HINT =
  ' A // comment hides the rest of its line. Remove it, or paste the config with its line breaks.';

function hintFor(what: string, token: string): string {
  if (/Escape|Unicode|String/.test(what) && token.includes('\\')) return ` ${BACKSLASH_HINT}`;
  if (/^[^\S \t\r\n]/.test(token)) return ' Replace the special space there with a plain one.';
  return /^['‘’“”„]/.test(token) ? ' Use straight double quotes (").' : '';
}

/** Text copied from a README often keeps its Markdown fence. Spaces replace it, so that errors keep their columns. */
export function withoutCodeFence(text: string): string {
  if (!text.trimStart().startsWith('```')) return text;
  const blank = (fence: string): string => ' '.repeat(fence.length);
  return text
    .replace(/`{3,}(?:json[c5]?|toml|bash|shell|sh|console|powershell|cmd)?/i, blank)
    .replace(/```(?=\s*$)/, blank);
}
