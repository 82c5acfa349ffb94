import * as z from 'zod/mini';
import type { Json } from '../../../json/json';
import { pathText } from '../../../json/path';
import { asObject } from '../../../json/values';
import type { Report, Rule } from '../../../model/checks/rule';
import { shapeFaults } from '../../../model/checks/shape-faults';
import { listOf } from '../../lists';
import {
  JUNE_2025,
  LOG_LEVELS,
  MODERN_REVISION,
  NOVEMBER_2025,
  URL_ELICITATION_REQUIRED,
} from '../../revisions';
import { specLink, tasksExtensionLink } from '../../spec-links';
import type { McpRuleSet } from '../rule-set';
import type { Payload } from './payload';
import { urlRequired } from './shapes/client-features';
import { shapesOf } from './shapes';
import type { Shape } from './shapes/primitives';

export const PARAMS_SHAPE: Rule = {
  id: 'mcp-params-shape',
  number: 7,
  level: 'error',
  side: 'sender',
  scope: 'Any',
  summary: 'The params of a request or a notification fit the schema of the revision in use.',
  fix: 'Send every required field, with the type that this revision gives it. Leave out a field that is not set, rather than sending null.',
  spec: specLink('schema'),
};

export const RESULT_SHAPE: Rule = {
  ...PARAMS_SHAPE,
  id: 'mcp-result-shape',
  summary: 'A result, and the outcome of a task, fit the schema of the revision in use.',
};

const TOOL_SHAPE: Rule = {
  id: 'mcp-tool-shape',
  number: 7,
  level: 'error',
  side: 'server',
  scope: 'Any',
  summary:
    'Each listed tool has a name and an inputSchema of type object, and its other members are well formed.',
  fix: 'Correct the member, or leave it out rather than sending null. Strict clients reject the whole list.',
  spec: specLink('schema#tool'),
};

const FORM: Rule = {
  id: 'mcp-elicitation-form',
  number: 42,
  level: 'error',
  side: 'server',
  scope: '2025-06-18 to 2026-07-28',
  summary: 'The schema of a form is a flat object of strings, numbers, booleans and enums.',
  fix: 'Make each field a primitive or an enum. Flatten nested objects, and use no $ref or nullable type.',
  spec: specLink('client/elicitation#requested-schema'),
};

const ELICITATION_URL: Rule = {
  id: 'mcp-elicitation-url',
  number: 42,
  level: 'error',
  side: 'server',
  scope: '2025-11-25 to 2026-07-28',
  summary:
    'An elicitation in URL mode has a valid url. The error -32042 lists such elicitations, each with its elicitationId.',
  fix: 'Give an absolute URL, with its scheme and host. List what -32042 asks for in data.elicitations.',
  spec: specLink('client/elicitation#url-mode-elicitation-requests'),
};

/** Later findings of a kind are only counted, so it would be wasted work to say what is wrong with each. */
const MAX_DESCRIBED = 1000;

/** Floods consist of such logs. They fit every revision, and zod takes ten times as long to say so. */
function isPlainLog(params: unknown): boolean {
  const { level, data, logger = '', _meta } = asObject(params);
  return (
    LOG_LEVELS.includes(level as string) &&
    data !== undefined &&
    typeof logger === 'string' &&
    _meta === undefined
  );
}

export function shapeOf({ kind, revision, method, message, json }: Payload): Shape | undefined {
  const shapes = shapesOf(revision);
  const { sender, params, result } = shapes.method(method) ?? {};
  // A method that this revision lacks, or that is not this side's to use, has no shape.
  if (!sender || (sender !== 'either' && (sender === message.from) !== (kind === 'params'))) return undefined;
  switch (kind) {
    case 'params':
      return params;
    case 'result':
      return result;
    case 'task-handle':
      return shapes.taskHandle;
    case 'input-required':
      return shapes.inputRequired;
    case 'error':
      return revision === NOVEMBER_2025 && json.get('code').value === URL_ELICITATION_REQUIRED
        ? urlRequired
        : undefined;
  }
}

/** Revisions before 2025-06-18 have no page that lists the types. */
const typeLink = (type: string, revision: string): string =>
  specLink(revision < JUNE_2025 ? 'basic#schema' : `schema#${type.toLowerCase()}`, revision);

function payloadLink({ kind, revision, method }: Payload): string {
  const isOfTask = kind === 'task-handle' || method.includes('tasks');
  if (isOfTask && revision === MODERN_REVISION) return tasksExtensionLink('tasks');
  const { name, isAcknowledged } = shapesOf(revision).method(method)!;
  if (kind === 'params')
    return typeLink(name + (method.startsWith('notifications/') ? 'Notification' : 'Request'), revision);
  if (kind !== 'result') return typeLink(isOfTask ? 'CreateTaskResult' : 'InputRequiredResult', revision);
  return typeLink(isAcknowledged ? 'EmptyResult' : `${name}Result`, revision);
}

/** A fault in a tool, a form or a URL has a rule of its own. */
function ruleFor(payload: Payload, at: Json): [Rule, spec: string] {
  const { kind, revision, method } = payload;
  const path = pathText(at.path);
  if (method === 'tools/list' && path.startsWith('result.tools['))
    return [TOOL_SHAPE, typeLink('Tool', revision)];
  const anchor = revision === JUNE_2025 ? 'request-schema' : 'requested-schema';
  if (/\bparams\.requestedSchema\b/.test(path))
    return [FORM, specLink(`client/elicitation#${anchor}`, revision)];
  if (kind === 'error' || /\bparams\.url$/.test(path))
    return [ELICITATION_URL, specLink('client/elicitation#url-mode-elicitation-requests', revision)];
  return [kind === 'params' ? PARAMS_SHAPE : RESULT_SHAPE, payloadLink(payload)];
}

export const MESSAGE_SHAPES: McpRuleSet = {
  rules: [PARAMS_SHAPE, RESULT_SHAPE, TOOL_SHAPE, FORM, ELICITATION_URL],
  create(context) {
    const faultyNotifications = { client: 0, server: 0 };

    function checkShape(payload: Payload, report: Report): void {
      const { message, json } = payload;
      const shape = shapeOf(payload);
      // Params that are left out are as good as empty ones.
      const value = json.value === undefined ? {} : json.value;
      if (!shape || z.validate(shape, value)) return;
      if (!message.call && ++faultyNotifications[message.from] > MAX_DESCRIBED && payload.kind === 'params')
        return report(PARAMS_SHAPE, 'The params of this notification do not fit their schema.', message);
      const withValue = { safeParse: (_: unknown, options?: object) => shape.safeParse(value, options) };
      for (const { at, message: sentence } of shapeFaults(withValue, json)) {
        const [rule, spec] = ruleFor(payload, at);
        report(rule, sentence, message, { at, spec });
      }
    }

    return {
      payload(payload) {
        const { message, method, json } = payload;
        if (method === 'notifications/message' && isPlainLog(json.value)) return;
        if (message.call && listOf(method)) context.trail(message, (report) => checkShape(payload, report));
        else checkShape(payload, context.report);
      },
    };
  },
};
