import { errorText } from '../../framing/json-rpc';
import type { Json } from '../../json/json';
import { UNEXPOSED_HEADERS } from '../../model/checks/evidence';
import type { Exchange } from '../../model/exchanges/exchange';
import { oneLine } from '../../model/phrases';
import { COMPANION_ADVICE } from '../../net/diagnosis/no-response';
import type { Explanation } from '../../net/diagnosis/responses';
import { REVISIONS } from '../revisions';
import type { Session } from './session';

export const explainRevisions = (offered: string[], pinned?: string): Explanation => ({
  title: 'No MCP revision in common',
  cause: `The server speaks ${oneLine(offered.join(', '))}. ${pinned ? `You pinned ${pinned}` : `Wirelens speaks ${REVISIONS.join(', ')}`}.`,
  action: pinned
    ? 'Pin a revision that the server speaks, or let Wirelens detect it.'
    : 'Enable one of those on the server, or look for a newer Wirelens.',
});

export const explainModernRefusal = (error: Json): Explanation => ({
  title: 'The server speaks MCP 2026-07-28, but refused the request',
  cause: `It answered: ${oneLine(`${errorText(error)} ${error.get('data').text}`, 400)}`,
  action:
    'Add what it needs to the client capabilities, and check that no proxy drops or changes the Mcp-* headers.',
});

export const explainMissingMember = (member: string): Explanation => ({
  title: `Connected, but the initialize result lacks ${member}`,
  cause: 'The specification requires it, and strict clients refuse such a server.',
  action: `Add ${member} to the result.`,
});

/** A page cannot tell a session id that CORS hides from none at all, until the server refuses a request without it. */
export function explainHiddenSession(
  issuing: Exchange,
  refused: Exchange,
  session: Session,
): Explanation | undefined {
  const couldBeHidden = !UNEXPOSED_HEADERS.isMet(issuing) && !session.transport.carrier;
  if (refused.response?.status !== 400 || session.isModern || session.sessionId || !couldBeHidden)
    return undefined;
  return {
    title: 'CORS probably hides the session id from this page',
    cause:
      'initialize succeeded with no Mcp-Session-Id that the page may read, and the next request, sent without one, was refused.',
    action: `Add this header to the server’s responses, or ${COMPANION_ADVICE}.`,
    fix: 'Access-Control-Expose-Headers: Mcp-Session-Id',
  };
}

export const explainListFailure = (kind: string, reason: string): Explanation => ({
  title: `Connected, but the list of ${kind} is incomplete`,
  cause: reason,
  action: 'You can use the items that did arrive. Fix the server, then connect again.',
});

export const explainSessionGone = (): Explanation => ({
  title: 'The session is gone',
  cause: 'The server no longer knows the session id: it has restarted, or the session has expired.',
  action: 'Reconnect to start a new session. Your calls are not sent again.',
});

export const explainCarrierGone = (reason: string | undefined): Explanation => ({
  title: 'The connection closed, and the session with it',
  cause: reason ? `It ended with ${reason}.` : 'The server ended it.',
  action: 'Reconnect to start a new session. Your calls are not sent again.',
});
