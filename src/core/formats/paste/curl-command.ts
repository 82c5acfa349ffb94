import { mergeHeaders } from '../../capture/headers';
import type { Header } from '../../capture/records';
import { encodeUtf8, toBase64 } from '../../framing/bytes';
import { UsageError } from '../../net/usage-error';
import { isSetAutomatically, requireHeader, requireOwnHost } from '../headers';
import { curlOptions } from './curl-options';
import { posixWords, type Word } from './posix-words';
import { cmdWords, powerShellWords } from './windows-words';

/** `curl` at the start of a line, or after a prompt or a pipe. */
const CURL = /(?:^[ \t]*|[$%>#|❯] +)curl(?:\.exe)?(?=[\s\\^`]|$)/im;

/** Returns the address and headers of the first curl command in a text, or undefined if there is none. */
export function readCurl(text: string): { address: string; headers: Header[] } | undefined {
  const start = CURL.exec(text);
  if (!start) return undefined;
  const options = curlOptions(wordsOf(text.slice(start.index + start[0].length)));
  const valuesOf = (name: string): Word[] =>
    options.filter(([option]) => option === name).map(([, word]) => word);

  // A shell redirection or part of an unquoted value also counts as a URL to curl, so a real one is preferred.
  const url = valuesOf('url').find((word) => /^https?:\/\//i.test(word.text)) ?? valuesOf('url')[0];
  if (!url) throw new UsageError("The curl command has no URL. Add the server's address to it.");
  // Browsers escape brackets, which curl would take for a range.
  const address = valuesOf('url-query').reduce(withQuery, literal(url, 'URL').replace(/\\([[\]{}])/g, '$1'));
  const headers = valuesOf('header').flatMap(headersOf);
  requireOwnHost(address, headers);
  // Chrome's "Copy as cURL" adds --insecure to every http: address, where it does nothing.
  if (valuesOf('insecure').length > 0 && !/^(http|ws):/i.test(address))
    throw new UsageError(
      "The curl command's -k (--insecure) accepts any certificate, which Wirelens cannot do. Remove it to connect without it.",
    );

  const bearer = valuesOf('oauth2-bearer').at(-1);
  const user = valuesOf('user').at(-1);
  const cookies = valuesOf('cookie').map(cookieOf);
  const implied: Header[] = [];
  if (bearer) implied.push(requireHeader('Authorization', `Bearer ${literal(bearer, '--oauth2-bearer')}`));
  else if (user) implied.push(['Authorization', `Basic ${basicCredentials(user)}`]);
  if (cookies.length > 0) implied.push(requireHeader('Cookie', cookies.join('; ')));
  const given = headers.filter(([name]) => !isSetAutomatically(name));
  return { address, headers: mergeHeaders(implied, given) };
}

const QUOTED_OR_MARK =
  /\$'(?:\\.|[^'\\])*'|'[^']*'|"(?:[\\`].|[^"\\])*"|(?<=^|\s)([`^])(?=[\s'"^-]|http|$)/gs;

/** The first lone caret or backtick outside quotes tells which shell the line was written for. */
function wordsOf(line: string): Word[] {
  const mark = Array.from(line.matchAll(QUOTED_OR_MARK), (match) => match[1]).find(Boolean);
  if (mark === '^') return cmdWords(line);
  return mark === '`' ? powerShellWords(line) : posixWords(line);
}

/** A variable that the word splitters take for text: cmd's `%TOKEN%`, or a `$TOKEN` that was single-quoted by mistake. */
const PLACEHOLDER = /(?<=^|[\s:=])(?:\$[A-Z_][A-Z\d_]{2,}|\$\{\w+\}|%[A-Za-z_]\w{2,}%)(?=$|[\s:/&;])/;

/** Returns a word's text, or throws if it holds a shell variable, whose value a page cannot know. */
function literal(word: Word, place: string): string {
  const variable = word.unexpanded ?? PLACEHOLDER.exec(word.text)?.[0];
  if (variable === undefined) return word.text;
  const shown = variable.replace(/\s+/g, ' ');
  throw new UsageError(`The curl command's ${place} has an unexpanded ${shown}. Replace it with its value.`);
}

function headersOf(word: Word): Header[] {
  const [, name, separator, value = ''] = /^([^:;]+)([:;])(.*)$/s.exec(word.text) ?? [];
  if (name === undefined || word.text.startsWith('@')) {
    literal(word, '-H');
    throw new UsageError("The curl command has a -H that is not a header. Write it as -H 'Name: value'.");
  }
  // To curl, `Name:` removes a header and `Name;` sends it empty.
  if (separator === ':' && !value.trim()) return [];
  if (isSetAutomatically(name)) return [[name, value]];
  const header = requireHeader(name, value);
  literal(word, `${header[0]} header`);
  return [header];
}

/** curl encodes what follows the first `=`, unless the whole starts with `+`. */
function withQuery(address: string, word: Word): string {
  const text = literal(word, '--url-query');
  if (/^(?!\+)[^=]*@[^=]*$/.test(text))
    throw new UsageError('The curl command reads its --url-query from a file. Write it as name=value.');
  const split = text.indexOf('=') + 1;
  const encoded = new URLSearchParams({ '': text.slice(split) }).toString().slice(1);
  const part = text.startsWith('+') ? text.slice(1) : text.slice(0, split).replace(/^=/, '') + encoded;
  return address.replace(/^[^#]*/, (start) => `${start}${start.includes('?') ? '&' : '?'}${part}`);
}

function cookieOf(word: Word): string {
  if (literal(word, '-b').includes('=')) return word.text;
  throw new UsageError("The curl command reads cookies from a file. Write them as -b 'name=value'.");
}

function basicCredentials(word: Word): string {
  if (!literal(word, '-u').includes(':')) {
    throw new UsageError("The curl command's -u has no password. Write it as -u 'user:password'.");
  }
  return toBase64(encodeUtf8(word.text));
}
