import { isResponse } from '../../../framing/json-rpc';
import type { Json } from '../../../json/json';
import { isObject } from '../../../json/values';
import type { Report, Rule } from '../../../model/checks/rule';
import type { Message } from '../../../model/exchanges/exchange';
import { specLink } from '../../spec-links';
import { isNotificationMethod, isRequestMethod, nameText, valueText } from '../facts';
import type { McpRuleSet } from '../rule-set';
import { isMeantAsMessage, lacksOutcome } from './frames';

const BASE = { level: 'error', side: 'sender', scope: 'Any' } as const;

const VERSION: Rule = {
  ...BASE,
  id: 'mcp-jsonrpc-version',
  number: 1,
  summary: 'Each message has "jsonrpc": "2.0".',
  fix: 'Add "jsonrpc": "2.0", as a string, to every message.',
  spec: specLink('basic#messages'),
};

const REQUEST_ID: Rule = {
  ...BASE,
  id: 'mcp-request-id',
  number: 2,
  summary: 'A request’s id is a string or an integer, and never null.',
  fix: 'Give each request a string or an integer as its id.',
  spec: specLink('basic#requests'),
};

const NOTIFICATION_ID: Rule = {
  ...BASE,
  id: 'mcp-notification-id',
  number: 2,
  summary: 'A notification has no id.',
  fix: 'Leave the id out, rather than sending null or a number.',
  spec: specLink('basic#notifications'),
};

const OUTCOME: Rule = {
  ...BASE,
  id: 'mcp-response-outcome',
  number: 5,
  summary: 'A response has exactly one of result and error.',
  fix: 'Send result on success and error on failure. Leave the other out, rather than sending null.',
  spec: specLink('basic#responses'),
};

const ERROR_OBJECT: Rule = {
  ...BASE,
  id: 'mcp-error-object',
  number: 5,
  summary: 'An error is an object with an integer code and a message.',
  fix: 'Send an error such as {"code": -32603, "message": "…"}, with any details under data.',
  spec: specLink('basic#responses'),
};

function checkId(message: Message, method: string, report: Report): void {
  const at = message.envelope.json.get('id');
  if (isNotificationMethod(method)) {
    if (at.value !== undefined)
      report(NOTIFICATION_ID, `${nameText(method)} is a notification, but has an id.`, message, { at });
  } else if (at.string === undefined && !Number.isInteger(at.value)) {
    if (at.value !== undefined || isRequestMethod(method))
      report(REQUEST_ID, `The id must be a string or an integer, and is ${valueText(at)}.`, message, { at });
  }
}

function checkError(message: Message, error: Json, report: Report): void {
  const wants = (at: Json, subject: string, wanted: string): void =>
    report(ERROR_OBJECT, `${subject} must be ${wanted}, and is ${valueText(at)}.`, message, { at });
  if (!isObject(error.value)) wants(error, 'The error', 'an object');
  else if (!Number.isInteger(error.get('code').value))
    wants(error.get('code'), 'The error’s code', 'an integer');
  else if (error.get('message').string === undefined)
    wants(error.get('message'), 'The error’s message', 'a string');
}

export const ENVELOPES: McpRuleSet = {
  rules: [VERSION, REQUEST_ID, NOTIFICATION_ID, OUTCOME, ERROR_OBJECT],
  create: ({ report, traffic }) => ({
    message(message) {
      const { envelope } = message;
      const version = envelope.json.get('jsonrpc');
      if (version.value !== '2.0')
        report(VERSION, `jsonrpc must be "2.0", and is ${valueText(version)}.`, message, { at: version });
      if (!isResponse(envelope)) return checkId(message, envelope.method, report);

      const other = envelope.json.get(envelope.type === 'result' ? 'error' : 'result');
      if (other.value !== undefined)
        report(OUTCOME, 'The response has both a result and an error.', message, { at: other });
      if (envelope.type === 'error') checkError(message, envelope.error, report);
    },
    frame(place) {
      const item = place.contents.findIndex(lacksOutcome);
      if (item === -1 || !isMeantAsMessage(traffic, place)) return;
      report(OUTCOME, 'The response has neither a result nor an error.', { ...place, row: place.row + item });
    },
  }),
};
