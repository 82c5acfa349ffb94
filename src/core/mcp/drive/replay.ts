import type { Json } from '../../json/json';
import type { Question } from '../../model/operations/question';
import type { Replay, ReplayMove } from '../../net/client/replay';
import { metaOf, withoutOwnMeta } from '../meta';
import { isQuestion, questionFrom, questionsIn } from '../read/questions';
import { metaKey } from '../revisions';

/** `result` is absent if the client answered with an error. */
function answerTo(question: Question, result: Json | undefined): ReplayMove {
  if (!result) return { kind: 'decline', question };
  if (question.type === 'sampling') return { kind: 'approve', input: result.text, question };
  return result.get('action').string === 'accept'
    ? { kind: 'approve', input: result.get('content').text || '{}', question }
    : { kind: 'decline', input: result.text, question };
}

export const mcpReplay: Replay = {
  pinsOf({ version }, calls) {
    // A server may offer other tools, or ask nothing, when a client declares less.
    const declared = calls.map((call) =>
      call.method === 'initialize' ? call.params.get('capabilities') : metaOf(call, 'clientCapabilities'),
    );
    return {
      protocol: 'mcp',
      version,
      capabilities: declared.findLast(({ text }) => text.startsWith('{'))?.text,
    };
  },

  requestOf({ method, params }) {
    if (!params.exists) return { method };
    if (!params.text.startsWith('{')) return 'Its params are not an object.';
    return { method, params: withoutOwnMeta(params.text) };
  },

  movesIn({ method, params, reply, waiting }) {
    if (reply) {
      const result = reply.type === 'result' ? reply.result : undefined;
      return isQuestion(method) ? [answerTo(questionFrom('', method, params), result)] : [];
    }
    if (method === 'notifications/cancelled' || method === 'tasks/cancel') return [{ kind: 'cancel' }];
    const answers = params.get('inputResponses');
    return (waiting ? questionsIn(waiting.get('inputRequests')) : [])
      .filter(({ id }) => answers.get(id).exists)
      .map((question) => answerTo(question, answers.get(question.id)));
  },

  incidentalIn: () => [`_meta ${metaKey('serverInfo')}`],
};
