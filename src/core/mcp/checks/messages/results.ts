import { isObject } from '../../../json/values';
import type { Rule } from '../../../model/checks/rule';
import type { Call } from '../../../model/exchanges/exchange';
import { metaOf } from '../../meta';
import { metaKey, MODERN_REVISION } from '../../revisions';
import { specLink } from '../../spec-links';
import { valueText } from '../facts';
import type { McpRuleSet } from '../rule-set';

const RESULT_TYPE: Rule = {
  id: 'mcp-result-type',
  number: 8,
  level: 'error',
  side: 'server',
  scope: MODERN_REVISION,
  summary: 'Each result has a resultType: complete, input_required, or one from a declared extension.',
  fix: 'Add "resultType": "complete" to every final result.',
  spec: specLink('basic#resulttype'),
};

const SERVER_INFO: Rule = {
  id: 'mcp-server-info',
  number: 15,
  level: 'warning',
  side: 'server',
  scope: MODERN_REVISION,
  summary: 'Each result names the server in its _meta.',
  fix: `Put the server’s name and version under ${metaKey('serverInfo')} in every result’s _meta.`,
  spec: specLink('basic#meta'),
};

/** `mcp-task-unrequested` says when "task" is allowed. */
const KNOWN_TYPES = ['complete', 'input_required', 'task'];

/** An extension that Wirelens does not know may define any type. */
const hasOtherExtension = (call: Call): boolean =>
  metaOf(call, 'clientCapabilities')
    .get('extensions')
    .keys.some((name) => name !== metaKey('tasks'));

export const RESULTS: McpRuleSet = {
  rules: [RESULT_TYPE, SERVER_INFO],
  create: ({ report, traffic }) => ({
    notifications: [],
    message(message) {
      const { envelope, call, from } = message;
      if (envelope.type !== 'result' || from !== 'server' || !call || !traffic.isModern(call)) return;
      if (!isObject(envelope.result.value)) return;

      const type = envelope.result.get('resultType');
      if (type.string === undefined || !(KNOWN_TYPES.includes(type.string) || hasOtherExtension(call)))
        report(
          RESULT_TYPE,
          `resultType must be one that the client knows, such as "complete", and is ${valueText(type)}.`,
          message,
          { at: type },
        );
      const info = envelope.result.get('_meta').get(metaKey('serverInfo'));
      if (!info.exists)
        report(SERVER_INFO, 'The result has no serverInfo in its _meta.', message, { at: info });
    },
  }),
};
