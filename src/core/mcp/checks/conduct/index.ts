import { combined, type RuleSet } from '../../../model/check';
import type { McpCheckContext } from '../conversations';
import { BATCHES } from './batches';
import { CAPABILITIES } from './capabilities';
import { DIRECTIONS } from './directions';
import { DISCOVERY } from './discovery';
import { ENVELOPES } from './envelopes';
import { EVENT_IDS } from './event-ids';
import { Evidence } from './evidence';
import { FRAMES } from './frames';
import { Gate } from './gate';
import { GET_STREAMS } from './get-streams';
import { HANDSHAKE } from './handshake';
import { HTTP_SSE } from './http-sse';
import { MIRRORING } from './mirroring';
import { MODERN_ERRORS } from './modern-errors';
import { MODERN_ONLY } from './modern-only';
import { MODERN_RESULTS } from './modern-results';
import { PINGS } from './pings';
import { POSTS } from './posts';
import { REQUEST_IDS } from './request-ids';
import { REQUEST_META } from './request-meta';
import { RESPONSE_IDS } from './response-ids';
import { SESSION_ENDS } from './session-ends';
import { SESSION_IDS } from './session-ids';
import { STREAM_ENDS } from './stream-ends';
import { TOKENS } from './tokens';
import { VERSION_HEADER } from './version-header';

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
