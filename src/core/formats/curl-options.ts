import type { Word } from './posix-words';

const SHORT_WITH_VALUE = /^-[^AbcCdDeEFHKmoPQrtTuUwxXyYz]*([AbcCdDeEFHKmoPQrtTuUwxXyYz])(.*)$/s;
const LONG_NAMES: Record<string, string> = { H: 'header', b: 'cookie', u: 'user' };

/** Those of curl's long options that take a value and bear on HTTP. */
const LONG_WITH_VALUE = new Set(
  `abstract-unix-socket alt-svc aws-sigv4 cacert capath cert cert-type ciphers config connect-timeout connect-to
  continue-at cookie cookie-jar data data-ascii data-binary data-raw data-urlencode dns-servers doh-url dump-header
  etag-compare etag-save expect100-timeout form form-string header hsts interface json keepalive-time key key-type
  limit-rate local-port max-filesize max-redirs max-time netrc-file noproxy oauth2-bearer output output-dir pass
  pinnedpubkey preproxy proto proto-default proto-redir proxy proxy-cacert proxy-cert proxy-header proxy-key
  proxy-user range referer request request-target resolve retry retry-delay retry-max-time socks4 socks4a socks5
  socks5-hostname speed-limit speed-time stderr time-cond tls-max trace trace-ascii unix-socket upload-file url
  url-query user user-agent variable write-out`.split(/\s+/),
);

/** Pairs each value with its option's name. What belongs to no option is a `url`, as it is to curl. */
export function curlOptions(words: Word[]): [name: string, value: Word][] {
  const options: [string, Word][] = [];
  const rest = words.values();
  for (const word of rest) {
    // Another request follows, whose credentials are not for this one's address.
    if (word.isOperator || /^(?:--next|-:|curl(?:\.exe)?)$/.test(word.text)) break;
    if (!word.text.startsWith('-')) {
      options.push(['url', word]);
      continue;
    }
    const [name, attached] = optionWithValue(word.text) ?? [];
    if (name === undefined) continue;
    const value = attached ? { ...word, text: attached } : rest.next().value;
    if (value) options.push([name, value]);
  }
  return options;
}

function optionWithValue(text: string): [name: string, attached: string] | undefined {
  const [, long, afterEquals = ''] = /^--([^=]*)(?:=(.*))?$/s.exec(text) ?? [];
  if (long !== undefined) return LONG_WITH_VALUE.has(long) ? [long, afterEquals] : undefined;
  const [, letter, attached = ''] = SHORT_WITH_VALUE.exec(text) ?? [];
  return letter ? [LONG_NAMES[letter] ?? letter, attached] : undefined;
}
