import { headerValue } from '../capture/headers';
import type { Diagnosis } from '../capture/records';
import type { Json } from '../json/json';
import { isHttpError } from '../model/exchange';
import { diagnosisOf } from '../net/diagnose';
import { diagnoseProbe } from '../net/diagnose-reach';
import type { Detector } from '../net/driver';
import type { Probe, Probes } from '../net/probes';
import { McpDriver } from './driver';
import { explainHiddenSession, explainMissingServerInfo, explainRevisions } from './explanations';
import {
  CLIENT_INFO,
  LEGACY_CAPABILITIES,
  LEGACY_REVISIONS,
  metaKey,
  MODERN_REVISION,
  UNSUPPORTED_VERSION,
} from './revisions';
import { Session } from './session';

const resultOf = ({ reply }: Probe): Json | undefined =>
  reply?.envelope.type === 'result' ? reply.envelope.result : undefined;

/** Tries the modern revision first and falls back to the handshake, as the specification advises. */
export const detectMcp: Detector = async (line, probes) => {
  const session = new Session(line);
  const discover = await probes.run(
    'MCP server/discover',
    session.request('server/discover', '{}', {}, 'brief'),
  );
  const result = resultOf(discover);
  const offered = offeredRevisions(discover);
  if (result && offered.includes(MODERN_REVISION)) {
    return new McpDriver(session, result.get('_meta').get(metaKey('serverInfo')), result.get('capabilities'));
  }
  // A refused sign-in says nothing about the era. Any other failure may be a legacy server's way to say no.
  if (discover.exchange.response?.status === 401) return undefined;

  const legacy = LEGACY_REVISIONS.find((revision) => offered.includes(revision));
  if (offered.length > 0 && !legacy) return diagnosisOf(discover, explainRevisions(offered));
  return shakeHands(session, legacy ?? LEGACY_REVISIONS[0], probes);
};

function offeredRevisions(probe: Probe): string[] {
  const envelope = probe.reply?.envelope;
  const isRefusal = envelope?.type === 'error' && envelope.error.get('code').number === UNSUPPORTED_VERSION;
  const list = isRefusal
    ? envelope.error.get('data').get('supported')
    : resultOf(probe)?.get('supportedVersions');
  return list?.items.flatMap((item) => item.string ?? []) ?? [];
}

async function shakeHands(
  session: Session,
  offer: string,
  probes: Probes,
): Promise<McpDriver | Diagnosis | undefined> {
  session.useLegacy();
  const params = JSON.stringify({
    protocolVersion: offer,
    capabilities: LEGACY_CAPABILITIES,
    clientInfo: CLIENT_INFO,
  });
  const initialize = await probes.run('MCP initialize', session.request('initialize', params, {}, 'brief'));
  const result = resultOf(initialize);
  const revision = result?.get('protocolVersion').string;
  if (!result || revision === undefined) return undefined;
  if (!/^\d{4}-\d\d-\d\d$/.test(revision)) return diagnosisOf(initialize, explainRevisions([revision]));

  session.useLegacy(revision, headerValue(initialize.exchange.response?.headers, 'mcp-session-id'));
  const step = 'notifications/initialized';
  const initialized = await probes.run(`MCP ${step}`, session.notify(step, undefined, {}, 'brief'));
  if (!initialized.exchange.response) return diagnoseProbe(initialized, session.line, probes);
  const hiddenSession =
    isHttpError(initialized.exchange) && explainHiddenSession(initialized.exchange, session);
  if (hiddenSession) return diagnosisOf(initialized, hiddenSession);

  const serverInfo = result.get('serverInfo');
  const warning = serverInfo.exists ? undefined : diagnosisOf(initialize, explainMissingServerInfo());
  return new McpDriver(session, serverInfo, result.get('capabilities'), warning);
}
