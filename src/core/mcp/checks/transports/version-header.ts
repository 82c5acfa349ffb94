import type { FramePlace } from '../../../model/checks/check';
import { lacksHeaders } from '../../../model/checks/race';
import type { Rule } from '../../../model/checks/rule';
import type { Call, Exchange } from '../../../model/exchanges/exchange';
import { oneLine } from '../../../model/phrases';
import { metaOf } from '../../meta';
import { MODERN_REVISION } from '../../revisions';
import type { ConductRules } from '../context';
import { isAnonymous, isInSession } from '../conversations';
import { httpLink, legacyLink } from '../passages';
import {
  ANONYMOUS,
  isLegacy,
  isPlainPost,
  isStatelessCall,
  NO_HEADERS,
  requestHeader,
  VERSION_HEADER_NAME as header,
} from '../traffic';

const FIRST_WITH_HEADER = '2025-06-18';
const LEGACY_PASSAGE = legacyLink('basic/transports#protocol-version-header');

const REQUIRED: Rule = {
  id: 'mcp-version-header',
  number: 26,
  level: 'error',
  side: 'client',
  scope: `${FIRST_WITH_HEADER} and later`,
  summary: `Requests carry ${header}: after the handshake, or in 2026-07-28 always and equal to the one in _meta.`,
  fix: `Send ${header} with the revision in use on every request.`,
  spec: httpLink('protocol-version-header'),
};

const NEGOTIATED: Rule = {
  id: 'mcp-version-header-negotiated',
  number: 26,
  level: 'warning',
  side: 'client',
  scope: `${FIRST_WITH_HEADER} to 2025-11-25`,
  summary: `${header} names the revision that the handshake agreed on.`,
  fix: 'Send the protocolVersion from the result of initialize, and not the one that you offered.',
  spec: LEGACY_PASSAGE,
};

export const lacksVersionHeader = (exchange: Exchange, revision: string | undefined): boolean =>
  revision !== undefined && revision >= FIRST_WITH_HEADER && requestHeader(exchange, header) === undefined;

/** The header and `_meta` name different versions, of which one is 2026-07-28. */
export function versionsDiffer(call: Call): boolean {
  const versions = [requestHeader(call.exchange, header), metaOf(call, 'protocolVersion').string];
  return versions.includes(MODERN_REVISION) && !versions.includes(undefined) && versions[0] !== versions[1];
}

export const VERSION_HEADER: ConductRules = {
  rules: [REQUIRED, NEGOTIATED],
  create({ report, cannotSee, conversations, evidence }) {
    function reportMissing(place: FramePlace, spec?: string): void {
      if (lacksHeaders(place.exchange)) cannotSee(REQUIRED, NO_HEADERS);
      else report(REQUIRED, `The request has no ${header}.`, place, { header, spec });
    }

    function checkStateless(place: FramePlace, call: Call): void {
      if (versionsDiffer(call))
        report(REQUIRED, `${header} differs from the version in _meta.`, place, { header });
      else if (evidence.asksModern(call) && lacksVersionHeader(call.exchange, MODERN_REVISION))
        reportMissing(place);
    }

    function checkAfterHandshake(place: FramePlace): void {
      const { exchange } = place;
      const sent = requestHeader(exchange, header);
      const agreed = conversations.of(exchange).greeting?.get('protocolVersion').string;
      if (!isLegacy(agreed) || agreed < FIRST_WITH_HEADER || sent === agreed) return;
      if (!isLegacy(evidence.revisionOf(exchange)) && !isInSession(exchange)) return;
      if (isAnonymous(exchange)) cannotSee(sent === undefined ? REQUIRED : NEGOTIATED, ANONYMOUS);
      else if (sent === undefined) reportMissing(place, LEGACY_PASSAGE);
      else
        report(
          NEGOTIATED,
          `${header} is “${oneLine(sent, 40)}”, but ${oneLine(agreed, 40)} was agreed.`,
          place,
          { header },
        );
    }

    return {
      clientFrame(place) {
        const { exchange } = place;
        const { call } = exchange;
        if (call?.method === 'initialize') return;
        if (call && isPlainPost(exchange) && isStatelessCall(call)) checkStateless(place, call);
        else if (evidence.isAtEndpoint(exchange)) checkAfterHandshake(place);
      },
    };
  },
};
