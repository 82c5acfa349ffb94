/** Rules on the operations that an agent must offer, and on what they must do. */
import { METHOD_NOT_FOUND } from '../../../framing/json-rpc';
import { percentDecoded } from '../../../json/values';
import { BoundedMap } from '../../../model/bounded-map';
import { ALL_MESSAGES } from '../../../model/checks/evidence';
import { A2A_ERRORS, errorName } from '../../errors';
import { member } from '../../member';
import type { Verb } from '../../methods';
import { endpointOf, isSending, type A2aCall } from '../call';
import type { A2aRuleSet } from '../context';
import { sections, type A2aRule } from '../rule';

const BASE = { number: 36, level: 'error', side: 'server' } as const;

const CORE_MISSING: A2aRule = {
  ...BASE,
  id: 'a2a-core-method-missing',
  summary: 'An agent knows the methods that send a message, get a task and cancel one.',
  fix: 'Implement the method. An agent with no tasks answers -32001, and one that cannot cancel -32002.',
  ...sections('31-core-operations', '1112-core-method-implementation'),
};

const CARD_ERROR: A2aRule = {
  ...BASE,
  id: 'a2a-extended-card-error',
  summary: 'An agent that declares an extended card and has none says so with -32007.',
  fix: 'Answer with -32007, or do not declare extendedAgentCard.',
  ...sections('334-capability-validation'),
};

const CONFIG_KEPT: A2aRule = {
  ...BASE,
  id: 'a2a-push-config-kept',
  summary: 'A push config that was deleted can no longer be read or listed.',
  fix: 'Remove the config from the store before you answer the deletion.',
  needs: [ALL_MESSAGES],
  ...sections('3110-delete-push-notification-config'),
};

const CORE_VERBS: Verb[] = ['send', 'get', 'cancel'];
const NOT_OFFERED = [A2A_ERRORS.UNSUPPORTED_OPERATION.code, METHOD_NOT_FOUND];
const MAX_TASKS = 1000;

/** In HTTP+JSON the config's id ends the path. */
const deletedId = ({ binding, params, http }: A2aCall): string | undefined =>
  binding.routes ? percentDecoded(endpointOf(http.request.url).split('/').at(-1)!) : params.get('id').string;

export const OPERATIONS: A2aRuleSet = {
  rules: [CORE_MISSING, CARD_ERROR, CONFIG_KEPT],
  create({ agents }) {
    /** By task, its latest deletion. It is forgotten when the task may have been given the config again. */
    const deletions = new BoundedMap<{ id: string | undefined; row: number }, string | undefined>(MAX_TASKS);
    return {
      request(call) {
        if (isSending(call) || call.verb === 'setPush') deletions.delete(call.taskId);
      },
      result({ call, result, message }) {
        const { verb, taskId } = call;
        if (verb === 'deletePush') deletions.set(taskId, { id: deletedId(call), row: message.row });
        const deletion = (verb === 'getPush' || verb === 'listPush') && deletions.get(taskId);
        if (!deletion || !deletion.id || deletion.row > call.exchange.firstRow) return;
        const configs = verb === 'getPush' ? [result] : result.get('configs').items;
        const at = configs.map((config) => config.get('id')).find(({ string }) => string === deletion.id);
        if (at) call.report(CONFIG_KEPT, 'This push config was deleted before.', message, { at });
      },
      error({ call, message, error, code, isFirst }) {
        // An agent that speaks only the other version knows none of these methods, and a 404 may be anyone's.
        const isUnknown = code === METHOD_NOT_FOUND && !call.binding.routes && agents.hasAnswered(call);
        if (!isFirst || !code || !NOT_OFFERED.includes(code) || (code === METHOD_NOT_FOUND && !isUnknown))
          return;
        if (isUnknown && CORE_VERBS.includes(call.verb))
          call.report(CORE_MISSING, `The agent does not know ${call.method}.`, message, { at: error });
        if (call.verb !== 'card') return;
        const cards = agents.interfacesFor(call).map(({ card }) => card.get('capabilities'));
        if (
          cards.length > 0 &&
          cards.every((declared) => member(declared, 'extendedAgentCard').value === true)
        ) {
          const text = `The card declares extendedAgentCard, but ${call.method} got ${errorName(code)}.`;
          call.report(CARD_ERROR, text, message, { at: error });
        }
      },
    };
  },
};
