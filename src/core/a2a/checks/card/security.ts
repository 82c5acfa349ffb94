import type { Json } from '../../../json/json';
import { BoundedMap } from '../../../model/bounded-map';
import { hasGaps } from '../../../model/checks/race';
import type { Place } from '../../../model/checks/rule';
import type { Exchange } from '../../../model/exchanges/exchange';
import { oneLine } from '../../../model/phrases';
import { isLocalNetwork, isUnspecified, urlWithScheme } from '../../../net/address';
import { member } from '../../member';
import { AUTHENTICATE } from '../../methods';
import type { A2aContext, A2aRuleSet, Asked } from '../check';
import { defineRule, type Reporter } from '../rule';

const NOT_ENCRYPTED = defineRule({
  id: 'a2a-endpoint-not-encrypted',
  number: 4,
  level: 'error',
  side: 'server',
  summary: 'An endpoint uses TLS, unless it is on this machine or a private network.',
  fix: 'Serve it over https or wss. Behind a proxy that ends TLS, put the proxy’s address in the card.',
  sections: ['71-protocol-security', '41-transport-security'],
});

const EXTENDED_CARD_OPEN = defineRule({
  id: 'a2a-extended-card-unprotected',
  number: 12,
  level: 'error',
  side: 'server',
  summary: 'A request for the extended card does not succeed without credentials.',
  fix: 'Answer 401 unless the caller is authenticated by one of the schemes in the public card.',
  sections: ['133-extended-agent-card-access-control', '710-agentgetauthenticatedextendedcard'],
});

const MAX_HOSTS = 100;
/** Names and ranges that the internet does not route, and that so cannot be told from development. */
const PRIVATE_HOST =
  /\.(test|example|invalid|internal|lan|svc|home\.arpa)$|^\[f[cde]|^(169\.254|100\.(6[4-9]|[7-9]\d|1[01]\d|12[0-7]))(\.\d+){2}$/;

/** A credential can go by any name, so only a request with nothing but these is known to have none. */
const PLAIN_NAME =
  /^(:.*|host|connection|upgrade|keep-alive|te|transfer-encoding|origin|referer|user-agent|pragma|priority|cache-control|tenant|(x-)?a2a-(version|extensions)|(accept|content|sec)(-.*)?)$/i;

function exposedHost(address: string): string | undefined {
  const url = urlWithScheme(/^(http|ws):$/, address);
  if (!url) return undefined;
  return isLocalNetwork(url) || isUnspecified(url) || PRIVATE_HOST.test(url.hostname) ? undefined : url.host;
}

/** Only names are read, so a masked capture gives the same answer. */
function mayShowCredentials({ opener: { request, response }, query, serviceParams }: Asked): boolean {
  const headers = [...request.headers, ...(response?.addedHeaders ?? [])];
  const names = [...headers.map(([name]) => name), ...query.keys(), ...(serviceParams?.keys ?? [])];
  return new URL(request.url).username !== '' || names.some((name) => !PLAIN_NAME.test(name));
}

function whyCredentialsMayHide(asked: Asked, { agents }: A2aContext): string | undefined {
  const { opener } = asked;
  const { channel, isObserved, url } = opener.request;
  if (hasGaps(opener)) return 'Files are often saved without their cookies and Authorization headers.';
  // The page's own fetches leave cookies out. A socket's handshake cannot.
  if (opener.vantage.blindSpots.includes('browser-headers') && (channel || isObserved))
    return 'A page cannot see the cookies that the browser adds.';
  const offers = agents.offersFor(asked);
  const mayUseCertificate =
    offers.length === 0 ||
    offers.some(({ card }) => /mtls|mutualTLS/i.test(member(card, 'securitySchemes').text));
  return mayUseCertificate && /^(https|wss):/.test(url)
    ? 'A client certificate does not show in the traffic.'
    : undefined;
}

export const SECURITY: A2aRuleSet = {
  rules: [NOT_ENCRYPTED, EXTENDED_CARD_OPEN],
  create(context) {
    const reportedHosts = new BoundedMap<true>(MAX_HOSTS);
    const signedIn = new WeakSet<Exchange>();

    function checkAddress(address: string, reporter: Reporter, place: Place, at?: Json): void {
      const host = exposedHost(address);
      if (host === undefined || reportedHosts.has(host)) return;
      reportedHosts.set(host, true);
      reporter.report(NOT_ENCRYPTED, `The endpoint at ${oneLine(host, 80)} does not use TLS.`, place, { at });
    }

    return {
      card(seen) {
        const { card, place } = seen;
        const listed = ['supportedInterfaces', 'additionalInterfaces'].flatMap(
          (name) => member(card, name).items,
        );
        for (const at of [card, ...listed.slice(0, MAX_HOSTS)].map((entry) => entry.get('url')))
          checkAddress(at.string ?? '', seen, place, at);
      },
      envelope({ envelope, exchange: { carrier } }) {
        if (carrier && envelope.type === 'request' && envelope.method === AUTHENTICATE) signedIn.add(carrier);
      },
      answered({ asked, message, isFirst }) {
        if (!isFirst) return;
        checkAddress(asked.endpoint, asked, message);
        if (asked.verb !== 'card' || signedIn.has(asked.opener) || mayShowCredentials(asked)) return;
        const reason = whyCredentialsMayHide(asked, context);
        if (reason) asked.cannotSee(EXTENDED_CARD_OPEN, reason);
        else
          asked.report(
            EXTENDED_CARD_OPEN,
            'A request for the extended card succeeded with no credentials.',
            message,
          );
      },
    };
  },
};
