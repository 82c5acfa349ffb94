/** Rules on TLS, and on who may read the extended card. */
import type { Json } from '../../../json/json';
import { BoundedMap } from '../../../model/bounded-map';
import { ALL_HEADERS, COOKIES, type Need } from '../../../model/checks/evidence';
import type { Place } from '../../../model/checks/rule';
import type { Exchange } from '../../../model/exchanges/exchange';
import { oneLine } from '../../../model/phrases';
import { isLocalNetwork, isUnspecified, urlWithScheme } from '../../../net/address';
import { member } from '../../member';
import { AUTHENTICATE } from '../../methods';
import type { A2aRuleSet, CheckedCall } from '../context';
import type { DeclaredInterface } from '../known-agents';
import { sections, type VersionReporter, type A2aRule } from '../rule';

const NOT_ENCRYPTED: A2aRule = {
  id: 'a2a-endpoint-not-encrypted',
  number: 4,
  level: 'error',
  side: 'server',
  summary: 'An endpoint uses TLS, unless it is on this machine or a private network.',
  fix: 'Serve it over https or wss. Behind a proxy that ends TLS, put the proxy’s address in the card.',
  caveat: 'That is a MUST in production, which Wirelens infers from the public address.',
  ...sections('71-protocol-security', '41-transport-security'),
};

const EXTENDED_CARD_OPEN: A2aRule = {
  id: 'a2a-extended-card-unprotected',
  number: 12,
  level: 'error',
  side: 'server',
  summary: 'A request for the extended card does not succeed without credentials.',
  fix: 'Answer 401 unless the caller is authenticated by one of the schemes in the public card.',
  needs: [ALL_HEADERS, COOKIES],
  ...sections('133-extended-agent-card-access-control', '710-agentgetauthenticatedextendedcard'),
};

const MAX_HOSTS = 100;
/** Names and ranges that the internet does not route. An endpoint there may well be for development. */
const PRIVATE_HOST =
  /\.(test|example|invalid|internal|lan|svc|home\.arpa)$|^\[f[cde]|^(169\.254|100\.(6[4-9]|[7-9]\d|1[01]\d|12[0-7]))(\.\d+){2}$/;

/** A credential can go by any name, so only a request with nothing but these is known to have none. */
const PLAIN_NAME =
  /^(:.*|host|connection|upgrade|keep-alive|te|transfer-encoding|origin|referer|user-agent|pragma|priority|cache-control|tenant|(x-)?a2a-(version|extensions)|(accept|content|grpc|sec)(-.*)?)$/i;

function exposedHost(address: string): string | undefined {
  const url = urlWithScheme(/^(http|ws):$/, address);
  if (!url) return undefined;
  return isLocalNetwork(url) || isUnspecified(url) || PRIVATE_HOST.test(url.hostname) ? undefined : url.host;
}

/** Only names are read, so a masked capture gives the same answer. */
function mayHaveCredentials({ http: { request, response }, serviceParams }: CheckedCall): boolean {
  const sent = [...serviceParams, ...(response?.addedHeaders ?? [])];
  return new URL(request.url).username !== '' || sent.some(([name]) => !PLAIN_NAME.test(name));
}

const CLIENT_CERTIFICATE: Need = {
  isMet: ({ request }) => !/^(https|wss):/.test(request.url),
  reason: 'A client certificate does not show in the traffic.',
};

const mayUseCertificate = (interfaces: DeclaredInterface[]): boolean =>
  interfaces.length === 0 ||
  interfaces.some(({ card }) => /mtls|mutualTLS/i.test(member(card, 'securitySchemes').text));

export const SECURITY: A2aRuleSet = {
  rules: [NOT_ENCRYPTED, EXTENDED_CARD_OPEN],
  create({ agents }) {
    const reportedHosts = new BoundedMap<true>(MAX_HOSTS);
    const signedIn = new WeakSet<Exchange>();

    function checkAddress(address: string, reporter: VersionReporter, place: Place, at?: Json): void {
      const host = exposedHost(address);
      if (host === undefined || reportedHosts.has(host)) return;
      reportedHosts.set(host, true);
      reporter.report(NOT_ENCRYPTED, `The endpoint at ${oneLine(host, 80)} does not use TLS.`, place, { at });
    }

    return {
      card(checked) {
        const { card, place } = checked;
        const listed = ['supportedInterfaces', 'additionalInterfaces'].flatMap(
          (name) => member(card, name).items,
        );
        for (const at of [card, ...listed.slice(0, MAX_HOSTS)].map((entry) => entry.get('url')))
          checkAddress(at.string ?? '', checked, place, at);
      },
      envelope({ envelope, exchange: { carrier } }) {
        if (carrier && envelope.type === 'request' && envelope.method === AUTHENTICATE) signedIn.add(carrier);
      },
      result({ call, message, isFirst }) {
        if (!isFirst) return;
        checkAddress(call.endpoint, call, message);
        if (call.verb !== 'card' || signedIn.has(call.http) || mayHaveCredentials(call)) return;
        const text = 'A request for the extended card succeeded with no credentials.';
        const needs = [mayUseCertificate(agents.interfacesFor(call)) && CLIENT_CERTIFICATE];
        call.report(EXTENDED_CARD_OPEN, text, message, { needs });
      },
    };
  },
};
