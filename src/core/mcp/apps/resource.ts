/** Reads an app's resource, and works out the Content Security Policy that it runs under. */
import { decodeUtf8, fromBase64 } from '../../framing/bytes';
import type { Json } from '../../json/json';
import { pathText } from '../../json/path';
import { quoted } from '../../model/phrases';
import { type ReportApp, RULES } from './rules';
import { APP_MIME_TYPE } from './tool-meta';

const PURPOSES = ['connectDomains', 'resourceDomains', 'frameDomains', 'baseUriDomains'] as const;

export type Purpose = (typeof PURPOSES)[number];

export interface AppResource {
  html: string;
  /** What it declares and is allowed. */
  origins: Record<Purpose, string[]>;
  /** What it declares and is not given, each with the reason. */
  refused: string[];
  policy: string;
  prefersBorder: boolean;
}

/** Nothing in it can end a directive, or stand for a keyword, a whole scheme or every port. */
const ORIGIN = /^(https?|wss?):\/\/(\*\.)?([a-z\d-]+(\.[a-z\d-]+)*)(:\d{1,5})?(\/[\w./~-]*)?$/i;
const LOOPBACK = /(^|\.)localhost$|^(127\.|0\.0\.0\.0$|\[::1]$)/;

const portOf = ({ port, protocol }: URL): string => port || (protocol.endsWith('s:') ? '443' : '80');

/** A policy that allows port 80 allows 443 too. Every name of this machine counts as one. */
function covers(declared: URL, hasWildcard: boolean, own: URL): boolean {
  const { hostname } = declared;
  const isHost =
    hostname === own.hostname ||
    (hasWildcard && own.hostname.endsWith(`.${hostname}`)) ||
    (LOOPBACK.test(hostname) && LOOPBACK.test(own.hostname));
  return isHost && (portOf(declared) === portOf(own) || `${portOf(declared)} ${portOf(own)}` === '80 443');
}

function whyRefused(entry: Json, ownOrigins: string[], report: ReportApp): string | undefined {
  const text = entry.string ?? '';
  const plain = text.replace('*.', '');
  if (ORIGIN.test(text) && URL.canParse(plain))
    return ownOrigins.some((own) => covers(new URL(plain), plain !== text, new URL(own)))
      ? 'it includes Wirelens itself'
      : undefined;
  report(RULES.origin, `${quoted(text || entry.text)} is not an origin.`, pathText(entry.path));
  return 'it is not an origin such as https://api.example.com';
}

/** The specification's, without 'self', which would be Wirelens. */
function policyFor(origins: AppResource['origins']): string {
  const { connectDomains, resourceDomains, frameDomains, baseUriDomains } = origins;
  return Object.entries({
    'default-src': [],
    'script-src': ["'unsafe-inline'", ...resourceDomains],
    'style-src': ["'unsafe-inline'", ...resourceDomains],
    'img-src': ['data:', ...resourceDomains],
    'media-src': ['data:', ...resourceDomains],
    'font-src': resourceDomains,
    'connect-src': connectDomains,
    'frame-src': frameDomains,
    'base-uri': baseUriDomains,
    'form-action': [],
  })
    .map(([directive, sources]) => `${directive} ${sources.join(' ') || "'none'"}`)
    .join('; ');
}

function htmlOf(content: Json): string | undefined {
  const blob = content.get('blob').string;
  const bytes = blob === undefined ? undefined : fromBase64(blob);
  return content.get('text').string ?? (bytes && decodeUtf8(bytes));
}

interface Surroundings {
  /** The resource's entry in resources/list, whose `_meta` holds unless the contents have their own. */
  listed: Json;
  /** The page's and its companion's. */
  ownOrigins: string[];
  report: ReportApp;
}

/** `result` is that of resources/read. Undefined if it holds no HTML. */
export function readAppResource(
  result: Json,
  uri: string,
  { listed, ownOrigins, report }: Surroundings,
): AppResource | undefined {
  const contents = result.get('contents').items;
  const content = contents.find((item) => item.get('uri').string === uri) ?? contents[0];
  const html = content && htmlOf(content);
  if (!content || !html) return undefined;
  const type = content.get('mimeType');
  if (type.string?.replaceAll(/[\s"]/g, '').toLowerCase() !== APP_MIME_TYPE)
    report(
      RULES.mimeType,
      `Its type is ${type.exists ? type.text.slice(0, 100) : 'not stated'}.`,
      pathText(type.path),
    );

  const [own, inherited] = [content, listed].map((holder) => holder.get('_meta').get('ui')) as [Json, Json];
  const meta = own.exists ? own : inherited;
  const refused = meta
    .get('permissions')
    .keys.map((name) => `${quoted(name)}: Wirelens grants no permission`);
  const origins = {} as AppResource['origins'];
  for (const purpose of PURPOSES)
    origins[purpose] = meta
      .get('csp')
      .get(purpose)
      .items.flatMap((entry) => {
        const reason = whyRefused(entry, ownOrigins, report);
        if (reason) refused.push(`${quoted(entry.string ?? entry.text)}: ${reason}`);
        return reason ? [] : entry.string!;
      });
  const prefersBorder = meta.get('prefersBorder').value !== false;
  return { html, origins, refused: [...new Set(refused)], policy: policyFor(origins), prefersBorder };
}
