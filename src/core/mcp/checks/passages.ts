/** A rule links to the latest revision in which it holds. A finding links to the same passage in the one in use. */
import { LEGACY_REVISIONS, MODERN_REVISION } from '../revisions';
import { specLink } from '../spec-links';

const [LAST_LEGACY, , FIRST_STREAMABLE, FIRST] = LEGACY_REVISIONS;

export const legacyLink = (page: string): string => specLink(page, LAST_LEGACY);

export const httpLink = (anchor: string): string => specLink(`basic/transports/streamable-http#${anchor}`);

const BEFORE_2026 = new Map([
  [specLink('basic/transports/stdio'), 'basic/transports#stdio'],
  [httpLink('sending-messages'), 'basic/transports#sending-messages-to-the-server'],
  [httpLink('receiving-messages'), 'basic/transports#sending-messages-to-the-server'],
  ...[
    'basic#messages',
    'basic#requests',
    'basic#responses',
    'basic#notifications',
    'basic/authorization#token-requirements',
  ].map((page) => [specLink(page), page] as const),
]);

export function passageIn(revision: string | undefined, link: string): string {
  const legacyRoot = legacyLink('');
  const page = link.startsWith(legacyRoot) ? link.slice(legacyRoot.length) : BEFORE_2026.get(link);
  if (revision === undefined || revision === MODERN_REVISION || page === undefined) return link;
  if (revision !== FIRST) return specLink(page, revision);
  // Servers do agree on the first revision over a transport that only the second defines.
  if (/^basic\/transports#(?!stdio)/.test(page)) return specLink(page, FIRST_STREAMABLE);
  return specLink(page.replace(/^basic#/, 'basic/messages#').replace(/#messages$/, ''), FIRST);
}
