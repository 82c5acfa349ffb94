import { createScanner, type Node, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import { UsageError } from '../../net/usage-error';

export const BACKSLASH_HINT = 'In a Windows path, write each \\ as \\\\ or /.';

/**
 * Parses JSON with comments and trailing commas, or members without their outer braces. Numbers come back
 * as the text they were written as: they end up as arguments, where a long id must keep its digits.
 */
export function parseConfig(text: string): unknown {
  const opener = startsWithString(text) ? '{' : '';
  const source = opener ? `{${text}\n}` : text;
  const errors: ParseError[] = [];
  try {
    const root = parseTree(source, errors, { allowTrailingComma: true, allowEmptyContent: true });
    if (errors[0]) throw syntaxError(text, { ...errors[0], offset: errors[0].offset - opener.length });
    return root && valueOf(root, source);
  } catch (error) {
    if (error instanceof UsageError) throw error;
    throw new UsageError('The config is nested too deeply to read. Check that it is the right file.');
  }
}

function startsWithString(text: string): boolean {
  const scanner = createScanner(text, true);
  scanner.scan();
  return text[scanner.getTokenOffset()] === '"';
}

function valueOf(node: Node, source: string): unknown {
  const children = (node.children ?? []).map((child) => valueOf(child, source));
  if (node.type === 'object') return Object.fromEntries(children as [string, unknown][]);
  if (node.type === 'array' || node.type === 'property') return children;
  return node.type === 'number' ? source.slice(node.offset, node.offset + node.length) : node.value;
}

function syntaxError(text: string, { error, offset, length }: ParseError): UsageError {
  const what = printParseErrorCode(error).replace(/\B[A-Z](?=[a-z])/g, ' $&');
  const lines = text.slice(0, offset).split(/\r\n?|\n/);
  const place = `line ${lines.length}, column ${lines.at(-1)!.length + 1}`;
  const hint = hintFor(what, text.slice(offset, offset + length));
  return new UsageError(`The config is not valid JSON: ${what.toLowerCase()} at ${place}.${hint}`);
}

function hintFor(what: string, token: string): string {
  if (/Escape|Unicode|String/.test(what) && token.includes('\\')) return ` ${BACKSLASH_HINT}`;
  if (/^\s/.test(token)) return ' Replace the special space there with a plain one.';
  return /^['‘’“”„]/.test(token) ? ' Use straight double quotes (").' : '';
}

/** Text copied from a README often keeps its Markdown fence. Spaces replace it, so that errors keep their columns. */
export function withoutCodeFence(text: string): string {
  if (!text.trimStart().startsWith('```')) return text;
  const blank = (fence: string): string => ' '.repeat(fence.length);
  return text
    .replace(/`{3,}(?:json[c5]?|bash|shell|sh|console|powershell|cmd)?/i, blank)
    .replace(/```(?=\s*$)/, blank);
}
