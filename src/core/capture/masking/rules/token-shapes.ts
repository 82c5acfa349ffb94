/** Secrets that their looks give away, with no name beside them. */
import type { Found } from './found';
import { isNonSecret } from './non-secrets';
import { BLANK, escapeRegExp, isWordStart, matchAt, QUOTE } from './patterns';

/** The prefixes that vendors give their keys, so that scanners can find them. */
const PREFIXES = [
  'ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- glptt- glrt- gldt- npm_ pypi-AgE rubygems_ dckr_pat_ ATATT3',
  'sk- re_ gsk_ xai- pplx- r8_ hf_ tvly- lsv2_pt_ lsv2_sk_ pcsk_ nvapi-',
  'sk_live_ sk_test_ rk_live_ rk_test_ whsec_ shpat_ shpca_ shppa_ shpss_ sq0atp- sq0csp-',
  'xoxb- xoxp- xoxa- xoxr- xoxs- xoxc- xoxd- xoxe- xapp- ntn_ lin_api_ figd_ PMAK- sntrys_ sntryu_ glsa_ glc_ NRAK- xkeysib-',
  'AIza GOCSPX- ya29. dop_v1_ doo_v1_ hvs. hvb. dp.pt. dp.st. sbp_ sb_secret_ nfp_ tskey- pscale_tkn_ pscale_pw_ AGE-SECRET-KEY-',
].flatMap((prefixes) => prefixes.split(' '));
const BEGIN = '-BEGIN ';
const ORACLE = ':thin:';
/** What a secret follows: in a URL, in a command, or in the address of a webhook. */
const LEADS = [
  BEGIN,
  '://',
  ':\\/',
  ':\\\\',
  ' -u',
  ' --user',
  ' -p',
  ' -P',
  ' -a ',
  '/services',
  '/webhooks',
  '/bot',
  '@tcp(',
  ORACLE,
];
export const SHAPE_OPENINGS = [...PREFIXES, ...LEADS, 'AKIA', 'ASIA', 'SG.', 'dapi', 'eyJ'];

const SHAPE = new RegExp(
  [
    String.raw`(?:${PREFIXES.map(escapeRegExp).join('|')})([\w-]{16,4096}(?:\.[\w-]{16,4096}){0,4})`,
    String.raw`A[KS]IA[A-Z\d]{16}(?![A-Za-z\d])|SG\.[\w-]{16,32}\.[\w-]{16,64}|dapi[\da-f]{32}`,
    String.raw`eyJ(?<!-eyJ|_eyJ)[\w-]{8,2000}\.[\w-]*\.[\w-]{4,4096}(?:\.[\w-]{8,16384}){0,2}`,
  ].join('|'),
  'y',
);
const LEAD = new RegExp([String.raw`:\\{0,4}/\\{0,4}/`, ...LEADS.map(escapeRegExp)].join('|'), 'y');

/** A password may hold a slash or an at sign, which a URL should have escaped. Digits and a slash are a port. */
const USER_INFO =
  /[^\s/?#@:"\\[]{0,128}:(?!\d{1,5}(?:[/?#,;)]|\\))((?:[^\s"\\]|\\\/|\\u00[2-7]\w){1,256}?)@(?=[\w.[\]%${}-]+(?:[\s"'`/\\:?,;)<]|$))|([^\s/?#@:"\\]{16,256})@/dy;
const GO_DSN = /(?<=\w:([^\s:"'\\]{1,128})@tcp\()/dy;
const ORACLE_LOGIN = /\w{1,128}\\{0,4}\/([^\s"'\\]{1,128})@/dy;
const WEBHOOK =
  /(?<=hooks\.slack\.com\\?\/services)\\?\/\w+\\?\/\w+\\?\/(\w{16,64})|(?<=\/api\\?\/webhooks)\\?\/\d+\\?\/([\w-]{30,128})|(?<=\/bot)\d{6,12}:([\w-]{30,128})/dy;
const PASSWORD_OPTION = new RegExp(
  [
    String.raw`(?<=curl\b.{0,400} -(?:u|-user))[ =]?${QUOTE}?[^\s:"'\\]{0,128}:([^\s"'\\]+)`,
    String.raw`(?<=(?:mysql\w{0,5}|mariadb)\b.{0,200} -p)${QUOTE}?([^\s"'\\]+)`,
    String.raw`(?<=(?:sshpass|(?:docker|podman|az) login\b.{0,200}) -p) ?${QUOTE}?([^\s"'\\]+)`,
    String.raw`(?<=redis-cli\b.{0,200} -a |sqlcmd\b.{0,200} -P) ?${QUOTE}?([^\s"'\\]+)`,
  ].join('|'),
  'dsy',
);

/** `places` are where one of `SHAPE_OPENINGS` may start. */
export function* secretsByShape(text: string, places: number[]): Generator<Found> {
  let from = 0;
  for (const start of places) {
    if (start < from) continue;
    const lead = matchAt(LEAD, text, start)?.[0];
    if (lead) {
      for (const found of lead === BEGIN
        ? linesOfPrivateKey(text, start + lead.length)
        : afterLead(text, start + lead.length, lead)) {
        from = Math.max(from, found.start + found.value.length);
        yield found;
      }
    } else if (isWordStart(text, start)) {
      const [value = '', tail] = matchAt(SHAPE, text, start) ?? [];
      from = start + value.length;
      if (value && (!tail || isMachineMade(tail))) yield { start, value, name: 'a token' };
    }
  }
}

function patternAfter(lead: string): RegExp {
  if (lead === ORACLE) return ORACLE_LOGIN;
  if (lead.startsWith(':')) return USER_INFO;
  if (lead.startsWith('@')) return GO_DSN;
  return lead.startsWith('/') ? WEBHOOK : PASSWORD_OPTION;
}

function* afterLead(text: string, from: number, lead: string): Generator<Found> {
  const pattern = patternAfter(lead);
  const match = matchAt(pattern, text, from);
  if (!match) return;
  const group = match.findLastIndex((captured) => captured !== undefined);
  const [value, [start]] = [match[group]!, match.indices![group]!];
  // One or two stars are all the room that a very short password leaves for a stand-in.
  if (/^\*\*?$/.test(value) || !isNonSecret(value))
    yield { start, value, name: pattern === WEBHOOK ? 'a webhook' : 'password' };
}

/** Unlike `sk-learn-is-a-library` or `npm_config_user_agent`. */
const isMachineMade = (tail: string): boolean =>
  tail.split(/[-_]/, 12).some((part) => part.length >= 10 && /\d|[a-z][A-Z]{2}/.test(part)) ||
  /(?:\d[A-Za-z]+){3}/.test(tail.slice(0, 100));

const KEY_HEAD = /[A-Z\d ]{0,20}PRIVATE KEY(?: BLOCK)?-----/y;
const DIGITS = String.raw`(?:[A-Za-z\d+/=]|\\{1,4}(?:/|u002[bB]|u003[dD]))`;
/** The next line: at once, or after a header or a log's prefix. A key that has not ended yet counts as far as it goes. */
const KEY_LINE = new RegExp(
  [
    String.raw`${BLANK}{0,80}(${DIGITS}{16,8192}|${DIGITS}{1,15}(?=${BLANK}{0,80}(?:-----END|=\w{4}|$)))`,
    String.raw`(?:(?!-----END)[^]){1,240}?(?<!\\)(${DIGITS}{60,8192}|(?<=\W|\\n)${DIGITS}{4,60}(?=${BLANK}.{0,60}-----END)(?<==))`,
  ].join('|'),
  'dy',
);

/** Line by line, since a line break that was masked would join two rows of a log. */
function* linesOfPrivateKey(text: string, start: number): Generator<Found> {
  if (!matchAt(KEY_HEAD, text, start)) return;
  for (let from = KEY_HEAD.lastIndex, line; (line = matchAt(KEY_LINE, text, from));) {
    from = KEY_LINE.lastIndex;
    const value = line[1] ?? line[2]!;
    yield { start: from - value.length, value, name: 'a private key' };
  }
}
