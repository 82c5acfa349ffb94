/** Secrets that are recognised by their shape or their position, with no name beside them. */
import { endOf, type Found } from './found';
import { isNonSecret } from './non-secrets';
import { anyOf, BLANK, escapeRegExp, isWordStart, matchAt, QUOTE, raw, sequence, sticky } from './patterns';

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
/** Text that a secret may follow: in a PEM file, a URL, a command or a connection string. */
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

const SHAPE = sticky(
  anyOf(
    raw`${anyOf(...PREFIXES.map(escapeRegExp))}([\w-]{16,4096}(?:\.[\w-]{16,4096}){0,4})`,
    /A[KS]IA[A-Z\d]{16}(?![A-Za-z\d])/, // AWS
    /SG\.[\w-]{16,32}\.[\w-]{16,64}/, // SendGrid
    /dapi[\da-f]{32}/, // Databricks
    /eyJ(?<!-eyJ|_eyJ)[\w-]{8,2000}\.[\w-]*\.[\w-]{4,4096}(?:\.[\w-]{8,16384}){0,2}/, // a JWT or a JWE
  ),
);
const LEAD = sticky(anyOf(/:\\{0,4}\/\\{0,4}\//, ...LEADS.map(escapeRegExp)));

// Each of these patterns starts after its lead, and captures the secret.
const USER_INFO = sticky(
  anyOf(
    // postgres://user:PASSWORD@host
    sequence(
      /[^\s/?#@:"\\[]{0,128}:/,
      /(?!\d{1,5}(?:[/?#,;)]|\\))/, // not host:5432/
      /((?:[^\s"\\]|\\\/|\\u00[2-7]\w){1,256}?)/, // which may hold an unescaped / or @
      /@(?=[\w.[\]%${}-]+(?:[\s"'`/\\:?,;)<]|$))/,
    ),
    /([^\s/?#@:"\\]{16,256})@/, // https://TOKEN@host
  ),
  'd',
);
/** `user:PASSWORD@tcp(host)` */
const GO_DSN = /(?<=\w:([^\s:"'\\]{1,128})@tcp\()/dy;
/** `jdbc:oracle:thin:user/PASSWORD@host` */
const ORACLE_LOGIN = /\w{1,128}\\{0,4}\/([^\s"'\\]{1,128})@/dy;
const WEBHOOK = sticky(
  anyOf(
    /(?<=hooks\.slack\.com\\?\/services)\\?\/\w+\\?\/\w+\\?\/(\w{16,64})/, // Slack
    /(?<=\/api\\?\/webhooks)\\?\/\d+\\?\/([\w-]{30,128})/, // Discord
    /(?<=\/bot)\d{6,12}:([\w-]{30,128})/, // Telegram
  ),
  'd',
);
const ARGUMENT = raw`([^\s"'\\]+)`;
const PASSWORD_OPTION = sticky(
  anyOf(
    raw`(?<=curl\b.{0,400} -(?:u|-user))[ =]?${QUOTE}?[^\s:"'\\]{0,128}:${ARGUMENT}`, // curl -u user:…
    raw`(?<=(?:mysql\w{0,5}|mariadb)\b.{0,200} -p)${QUOTE}?${ARGUMENT}`, // mysql -p…
    raw`(?<=(?:sshpass|(?:docker|podman|az) login\b.{0,200}) -p) ?${QUOTE}?${ARGUMENT}`, // docker login -p …
    raw`(?<=redis-cli\b.{0,200} -a |sqlcmd\b.{0,200} -P) ?${QUOTE}?${ARGUMENT}`, // redis-cli -a …
  ),
  'ds',
);

/** `places` are the indexes at which one of `SHAPE_OPENINGS` may start. */
export function* secretsByShape(text: string, places: number[]): Generator<Found> {
  let from = 0;
  for (const start of places) {
    if (start < from) continue;
    const lead = matchAt(LEAD, text, start)?.[0];
    if (lead) {
      for (const found of lead === BEGIN
        ? linesOfPrivateKey(text, start + lead.length)
        : afterLead(text, start + lead.length, lead)) {
        from = Math.max(from, endOf(found));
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

/** Tells the rest of a key from words that merely start like one, such as `sk-learn-is-a-library`. */
const isMachineMade = (tail: string): boolean =>
  tail.split(/[-_]/, 12).some((part) => part.length >= 10 && /\d|[a-z][A-Z]{2}/.test(part)) ||
  /(?:\d[A-Za-z]+){3}/.test(tail.slice(0, 100));

const KEY_HEAD = /[A-Z\d ]{0,20}PRIVATE KEY(?: BLOCK)?-----/y;
const DIGIT = anyOf(/[A-Za-z\d+/=]/, /\\{1,4}(?:\/|u002[bB]|u003[dD])/);
/** A short line counts only as the last: before `-----END`, a checksum, or the end of the text so far. */
const NEXT_LINE = raw`${BLANK}{0,80}(${DIGIT}{16,8192}|${DIGIT}{1,15}(?=${BLANK}{0,80}(?:-----END|=\w{4}|$)))`;
/** After a PEM header or a log's prefix, a line must be a full one, or the padded last one. */
const LINE_AFTER_TEXT = sequence(
  /(?:(?!-----END)[^]){1,240}?(?<!\\)/,
  raw`(${DIGIT}{60,8192}|(?<=\W|\\n)${DIGIT}{4,60}(?=${BLANK}.{0,60}-----END)(?<==))`,
);
const KEY_LINE = sticky(anyOf(NEXT_LINE, LINE_AFTER_TEXT), 'd');

/** Each line is a secret of its own, since masking a line break would join two rows of a log. */
function* linesOfPrivateKey(text: string, start: number): Generator<Found> {
  if (!matchAt(KEY_HEAD, text, start)) return;
  for (let from = KEY_HEAD.lastIndex, line; (line = matchAt(KEY_LINE, text, from));) {
    from = KEY_LINE.lastIndex;
    const value = line[1] ?? line[2]!;
    yield { start: from - value.length, value, name: 'a private key' };
  }
}
