import type { Check, CheckContext } from '../../model/checks/check';
import type { Place, Report } from '../../model/checks/rule';
import type { Message } from '../../model/exchanges/exchange';
import { linkIn } from '../spec-links';
import { ELICITATION_IDS, QUESTIONS } from './client/questions';
import { CAPABILITIES } from './lifecycle/capabilities';
import { DISCOVERY } from './lifecycle/discovery';
import { HANDSHAKE } from './lifecycle/handshake';
import { PINGS } from './lifecycle/pings';
import { BATCHES } from './messages/batches';
import { DIRECTIONS } from './messages/directions';
import { ENVELOPES } from './messages/envelopes';
import { ERROR_CODES } from './messages/error-codes';
import { FRAMES } from './messages/frames';
import { REQUEST_IDS, RESPONSE_IDS } from './messages/ids';
import { META_KEYS } from './messages/meta-keys';
import { MODERN_FIELDS } from './messages/modern-fields';
import { CANCELLATION } from './patterns/cancellation';
import { INPUT_REQUESTS, RETRIES } from './patterns/input-rounds';
import { PROGRESS } from './patterns/progress';
import { SUBSCRIPTIONS } from './patterns/subscriptions';
import { ReportFilter } from './report-filter';
import { withCallHooks, type McpCheckContext } from './rule-set';
import { JSON_SCHEMAS } from './schema/json-schemas';
import { MESSAGE_SHAPES } from './schema/message-shapes';
import { PayloadFinder } from './schema/payload-finder';
import { CACHING } from './server/caching';
import { ListedTools } from './server/listed-tools';
import { LOGGING } from './server/logging';
import { RESOURCES } from './server/resources';
import { REVIEW } from './server/review';
import { TOOL_OUTPUT } from './server/structured-content';
import { HEADER_ANNOTATIONS, TOOL_LISTINGS } from './server/tool-listings';
import { TASK_CREATION } from './tasks/creation';
import { TASK_HANDLES } from './tasks/handles';
import { TASK_INPUT_KEYS, TASK_PAYLOADS } from './tasks/payloads';
import { TASK_STATUS } from './tasks/status';
import { Traffic } from './traffic';
import { AUTHORIZATION } from './transports/authorization';
import { HTTP_SSE } from './transports/http-sse';
import { MIRRORED_HEADERS } from './transports/mirrored-headers';
import { MODERN_ONLY } from './transports/modern-only';
import { POSTS, STREAM_ENDS } from './transports/posts';
import { EVENT_IDS } from './transports/resumption';
import { SESSION_ENDS, SESSION_IDS } from './transports/sessions';
import { GET_STREAMS } from './transports/streams';
import { VERSION_HEADERS } from './transports/version-header';

/** Every rule set, by the folder that it is in. The folders are the specification's chapters. */
export const RULE_SETS = {
  messages: [
    FRAMES,
    ENVELOPES,
    BATCHES,
    REQUEST_IDS,
    RESPONSE_IDS,
    MODERN_FIELDS,
    ERROR_CODES,
    DIRECTIONS,
    META_KEYS,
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
  tasks: [TASK_CREATION, TASK_STATUS, TASK_HANDLES, TASK_PAYLOADS, TASK_INPUT_KEYS],
  schema: [MESSAGE_SHAPES, JSON_SCHEMAS],
  client: [QUESTIONS, ELICITATION_IDS],
  server: [LOGGING, CACHING, TOOL_LISTINGS, HEADER_ANNOTATIONS, TOOL_OUTPUT, RESOURCES, REVIEW],
};

/** These would also fire on JSON-RPC that is not MCP, so their reports go through the `ReportFilter`. */
const FILTERED = [...RULE_SETS.messages, ...RULE_SETS.lifecycle, ...RULE_SETS.transports];
const ALL_SETS = Object.values(RULE_SETS).flat();

export const MCP_RULES = ALL_SETS.flatMap(({ rules }) => rules);

export function createMcpChecks(base: CheckContext): Check[] {
  const traffic = new Traffic();
  const revisionAt = (place: Place): string | undefined =>
    traffic.revisionOf(place.exchange, (place as Partial<Message>).call);
  const reportIn =
    (revision: string | undefined): Report =>
    (rule, message, place, details) =>
      base.report(rule, message, place, { ...details, spec: linkIn(revision, details?.spec ?? rule.spec) });
  const context: McpCheckContext = {
    ...base,
    traffic,
    listedTools: new ListedTools(),
    report: (rule, message, place, details) => reportIn(revisionAt(place))(rule, message, place, details),
    trail(message, check) {
      const report = reportIn(revisionAt(message));
      base.trail(message, message.envelope.json.text, () => check(report));
    },
  };
  const filter = new ReportFilter(context);
  const filtered = { ...context, report: filter.report };
  const checks = ALL_SETS.map((set) => set.create(FILTERED.includes(set) ? filtered : context));
  return [traffic, filter, ...checks.map(withCallHooks), new PayloadFinder(context, checks)];
}
