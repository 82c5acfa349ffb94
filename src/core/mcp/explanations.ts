import type { Exchange } from '../model/exchange';
import { oneLine } from '../model/phrases';
import type { Explanation } from '../net/diagnose';
import { LEGACY_REVISIONS, MODERN_REVISION } from './revisions';
import type { Session } from './session';

export const explainRevisions = (offered: string[]): Explanation => ({
  title: 'No MCP revision in common',
  cause: `The server speaks ${oneLine(offered.join(', '))}. Wirelens speaks ${[MODERN_REVISION, ...LEGACY_REVISIONS].join(', ')}.`,
  action: 'Enable one of those on the server, or look for a newer Wirelens.',
});

export const explainMissingServerInfo = (): Explanation => ({
  title: 'Connected, but the initialize result lacks serverInfo',
  cause: 'The specification requires it, and strict clients refuse such a server.',
  action: 'Add serverInfo, with a name and a version, to the result.',
});

/** To a page, a session id that CORS hides looks like none, until the server misses it. */
export function explainHiddenSession({ response }: Exchange, session: Session): Explanation | undefined {
  const couldBeHidden = session.line.connection.record.blindSpots.includes('unexposed-headers');
  if (response?.status !== 400 || session.isModern || session.sessionId || !couldBeHidden) return undefined;
  return {
    title: 'CORS probably hides the session id from this page',
    cause:
      'initialize succeeded with no Mcp-Session-Id that the page may read, and the next request, sent without one, was refused.',
    action: 'Add this header to the server’s responses, then connect again.',
    fix: 'Access-Control-Expose-Headers: Mcp-Session-Id',
  };
}

export const explainListFailure = (kind: string, reason: string): Explanation => ({
  title: `Connected, but the list of ${kind} is incomplete`,
  cause: reason,
  action: 'What did arrive can be used. Fix the server, then connect again.',
});
