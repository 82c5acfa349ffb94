import type { Check, CheckContext } from '../../model/checks/check';
import type { Report } from '../../model/checks/rule';
import type { Message } from '../../model/exchanges/exchange';
import { linkIn } from '../spec-links';
import { CAPABILITIES } from './lifecycle/capabilities';
import { DISCOVERY } from './lifecycle/discovery';
import { HANDSHAKE } from './lifecycle/handshake';
import { PINGS } from './lifecycle/pings';
import { BATCHES } from './messages/batches';
import { DIRECTIONS } from './messages/directions';
import { ENVELOPES } from './messages/envelopes';
import { ERROR_CODES } from './messages/error-codes';
import { FRAMES } from './messages/frames';
import { REQUEST_IDS } from './messages/request-ids';
import { REQUEST_META } from './messages/request-meta';
import { RESPONSE_IDS } from './messages/response-ids';
import { RESULTS } from './messages/results';
import { CANCELLATION } from './patterns/cancellation';
import { INPUT_REQUESTS } from './patterns/input-requests';
import { PROGRESS } from './patterns/progress';
import { RETRIES } from './patterns/retries';
import { SUBSCRIPTIONS } from './patterns/subscriptions';
import { ReportFilter } from './report-filter';
import { MESSAGE_SHAPES } from './schema/message-shapes';
import { PayloadFinder } from './schema/payload-finder';
import { CACHING } from './server/caching';
import { HEADER_ANNOTATIONS } from './server/header-annotations';
import { ListedTools } from './server/listed-tools';
import { LOGGING } from './server/logging';
import { TOOL_OUTPUT } from './server/structured-content';
import { TOOL_LISTINGS } from './server/tool-listings';
import { TASK_HANDLES } from './tasks/handles';
import { TASK_INPUT_KEYS } from './tasks/input-keys';
import { TASK_PAYLOADS } from './tasks/payloads';
import { TASK_STATUS } from './tasks/status';
import { Traffic } from './traffic';
import { AUTHORIZATION } from './transports/authorization';
import { EVENT_IDS } from './transports/event-ids';
import { GET_STREAMS } from './transports/get-streams';
import { HTTP_SSE } from './transports/http-sse';
import { MIRRORED_HEADERS } from './transports/mirrored-headers';
import { MODERN_ONLY } from './transports/modern-only';
import { POSTS } from './transports/posts';
import { SESSION_ENDS } from './transports/session-ends';
import { SESSION_IDS } from './transports/session-ids';
import { STREAM_ENDS } from './transports/stream-ends';
import { VERSION_HEADERS } from './transports/version-header';

/** Every rule set, by the folder that it is in. The folders are the specification's chapters. */
export const RULE_SETS = {
  messages: [
    FRAMES,
    ENVELOPES,
    BATCHES,
    REQUEST_IDS,
    RESPONSE_IDS,
    RESULTS,
    ERROR_CODES,
    REQUEST_META,
    DIRECTIONS,
  ],
  lifecycle: [HANDSHAKE, CAPABILITIES, PINGS, DISCOVERY],
  transports: [
    POSTS,
    STREAM_ENDS,
    HTTP_SSE,
    GET_STREAMS,
    EVENT_IDS,
    SESSION_IDS,
    SESSION_ENDS,
    VERSION_HEADERS,
    MIRRORED_HEADERS,
    MODERN_ONLY,
    AUTHORIZATION,
  ],
  patterns: [PROGRESS, CANCELLATION, SUBSCRIPTIONS, INPUT_REQUESTS, RETRIES],
  tasks: [TASK_STATUS, TASK_HANDLES, TASK_PAYLOADS, TASK_INPUT_KEYS],
  schema: [MESSAGE_SHAPES],
  server: [LOGGING, CACHING, TOOL_LISTINGS, HEADER_ANNOTATIONS, TOOL_OUTPUT],
};

/** These would also fire on JSON-RPC that is not MCP, so their reports go through the `ReportFilter`. */
const FILTERED = [...RULE_SETS.messages, ...RULE_SETS.lifecycle, ...RULE_SETS.transports];
const ALL_SETS = Object.values(RULE_SETS).flat();

export const MCP_RULES = ALL_SETS.flatMap(({ rules }) => rules);

export function createMcpChecks(base: CheckContext): Check[] {
  const traffic = new Traffic();
  const report: Report = (rule, message, place, details) => {
    const revision = traffic.revisionOf(place.exchange, (place as Partial<Message>).call);
    base.report(rule, message, place, { ...details, spec: linkIn(revision, details?.spec ?? rule.spec) });
  };
  const context = { ...base, traffic, listedTools: new ListedTools(), report };
  const filter = new ReportFilter(context);
  const checks = ALL_SETS.map((set) =>
    set.create(FILTERED.includes(set) ? { ...context, report: filter.report } : context),
  );
  return [traffic, filter, ...checks, new PayloadFinder(context, checks)];
}
