import { combined, type RuleSet } from '../../model/checks/check';
import type { McpCheckContext } from './conversations';
import { Evidence } from './evidence';
import { CAPABILITIES } from './lifecycle/capabilities';
import { DISCOVERY } from './lifecycle/discovery';
import { HANDSHAKE } from './lifecycle/handshake';
import { PINGS } from './lifecycle/pings';
import { BATCHES } from './messages/batches';
import { DIRECTIONS } from './messages/directions';
import { ENVELOPES } from './messages/envelopes';
import { MODERN_ERRORS } from './messages/error-codes';
import { FRAMES } from './messages/frames';
import { REQUEST_IDS } from './messages/request-ids';
import { REQUEST_META } from './messages/request-meta';
import { RESPONSE_IDS } from './messages/response-ids';
import { MODERN_RESULTS } from './messages/results';
import { Gate } from './report-filter';
import { TOKENS } from './transports/authorization';
import { EVENT_IDS } from './transports/event-ids';
import { GET_STREAMS } from './transports/get-streams';
import { HTTP_SSE } from './transports/http-sse';
import { MIRRORING } from './transports/mirrored-headers';
import { MODERN_ONLY } from './transports/modern-only';
import { POSTS } from './transports/posts';
import { SESSION_ENDS } from './transports/session-ends';
import { SESSION_IDS } from './transports/session-ids';
import { STREAM_ENDS } from './transports/stream-ends';
import { VERSION_HEADER } from './transports/version-header';

const MESSAGES = [FRAMES, ENVELOPES, BATCHES, REQUEST_IDS, RESPONSE_IDS, MODERN_RESULTS, MODERN_ERRORS];
const OPENING = [HANDSHAKE, CAPABILITIES, PINGS, REQUEST_META, DISCOVERY];
const STREAMS = [POSTS, STREAM_ENDS, HTTP_SSE, GET_STREAMS, EVENT_IDS, DIRECTIONS];
const HEADERS = [SESSION_IDS, SESSION_ENDS, VERSION_HEADER, MIRRORING, MODERN_ONLY, TOKENS];
const SETS = [...MESSAGES, ...OPENING, ...STREAMS, ...HEADERS];

/** Messages, the opening, and HTTP. They share what is known of the peers, and report through one gate. */
export const CONDUCT: RuleSet<McpCheckContext>[] = [
  {
    rules: SETS.flatMap(({ rules }) => rules),
    create(context) {
      const evidence = new Evidence(context.conversations);
      const gate = new Gate(evidence, context.report);
      const checks = SETS.map((set) => set.create({ ...context, evidence, report: gate.report }));
      return combined([evidence, gate, ...checks], context);
    },
  },
];
