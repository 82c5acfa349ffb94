/** Decides who answers an MCP call: the recording of its own era, that of the other, or the mock itself. */
import { METHOD_NOT_FOUND } from '../../framing/json-rpc';
import { withMembers } from '../../json/text';
import { metaIn } from '../../mcp/meta';
import { MODERN_REVISION, UNSUPPORTED_VERSION } from '../../mcp/revisions';
import { oneLine } from '../../model/phrases';
import { MISS, reported } from '../miss';
import { errorReply, finish, type Asked, type LiveCall, type Reply } from '../protocol';
import type { Responder } from '../responder';
import type { Run } from '../run';
import { inOtherEra, refusalOf, translated } from './other-era';
import { isHandshake, LEGACY, LISTEN, MODERN, type McpProtocol } from './protocol';

export interface McpServer {
  protocol: McpProtocol;
  responder: Responder;
  /** The revisions that it was recorded in, by dialect. */
  revisions: Map<string, string>;
}

/** Returns the run, if the call starts one. */
export function dispatch(server: McpServer, call: LiveCall): Run | undefined {
  const { responder, revisions } = server;
  const { asked } = call;
  const refusal = versionRefusal(server, asked) ?? noHandshake(responder, asked);
  if (refusal) {
    finish(call, refusal);
    return undefined;
  }
  if (asked.role !== 'open' || responder.has(asked)) return responder.answer(call);
  if (answerUnrecorded(call)) return undefined;
  const isInOther = !revisions.has(asked.dialect) || responder.has(inOtherEra(asked));
  return isInOther ? answerFromOtherEra(responder, call) : responder.answer(call);
}

/** The errors by which an SDK that tries 2026-07-28 first falls back or chooses again. */
function versionRefusal({ revisions, responder }: McpServer, asked: Asked): Reply | undefined {
  const { dialect, method, params } = asked;
  if (dialect === LEGACY) return undefined;
  // In the recorded era a client also gets the questions and the tasks.
  if (method === 'server/discover' && !revisions.has(MODERN) && !responder.options.offersModern) {
    const advice = `For a client that cannot fall back, start the mock with --protocol-version ${MODERN_REVISION}.`;
    return errorReply(METHOD_NOT_FOUND, `This was recorded in MCP ${revisions.get(LEGACY)}. ${advice}`);
  }
  const requested = metaIn(params, 'protocolVersion').string ?? MODERN_REVISION;
  if (requested === MODERN_REVISION) return undefined;
  const data = { supported: [MODERN_REVISION], requested };
  return errorReply(UNSUPPORTED_VERSION, `This mock does not speak MCP ${oneLine(requested)}.`, data);
}

/** Answers what only sets up the session, and says nothing of the server. Returns whether the call is such a one. */
function answerUnrecorded(call: LiveCall): boolean {
  const { dialect, method, params } = call.asked;
  if (dialect === LEGACY && (method === 'ping' || method === 'logging/setLevel'))
    finish(call, { type: 'result', body: '{}' });
  else if (dialect === MODERN && method === LISTEN) {
    // The recording may have no pushes of a task, so the client must poll.
    const body = `{"notifications":${withMembers(params.get('notifications').text, { taskIds: undefined })}}`;
    call.send({ type: 'notification', method: 'notifications/subscriptions/acknowledged', body });
  } else return false;
  return true;
}

function noHandshake(responder: Responder, asked: Asked): Reply | undefined {
  if (!isHandshake(asked.method) || responder.has(asked) || responder.has(inOtherEra(asked)))
    return undefined;
  const advice = 'Record from the moment that the client connects, and export every row.';
  const message = `${MISS}: ${asked.method}, so the server’s capabilities are not known. ${advice}`;
  return reported(errorReply(METHOD_NOT_FOUND, message), responder.options.onMiss);
}

function answerFromOtherEra(responder: Responder, call: LiveCall): Run | undefined {
  const { asked, client, turns } = call;
  let isRefused = false;
  function send(reply: Reply): void {
    if (isRefused) return;
    const refusal = refusalOf(reply, asked);
    isRefused = refusal !== undefined;
    call.send(refusal ? reported(refusal, responder.options.onMiss) : translated(reply, asked));
  }
  return responder.answer({
    asked: inOtherEra(asked),
    client: { aside: (reply) => client.aside(reply), ask: send },
    turns,
    get isOpen() {
      return call.isOpen;
    },
    send,
    end: () => call.end(),
  });
}
