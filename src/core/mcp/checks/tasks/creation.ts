/** When a task of 2025-11-25 must be created, and what it must say of itself and in its questions. */
import { asObject } from '../../../json/values';
import { BoundedMap } from '../../../model/bounded-map';
import { ALL_MESSAGES } from '../../../model/checks/evidence';
import type { Rule } from '../../../model/checks/rule';
import { mustBe } from '../../../model/checks/shape-faults';
import { runsToolsAsTasks } from '../../lists';
import { metaIn } from '../../meta';
import { metaKey, NOVEMBER_2025 } from '../../revisions';
import { legacyLink } from '../../spec-links';
import { isInSession, MAX_REMEMBERED, otherSide } from '../facts';
import type { McpRuleSet } from '../rule-set';
import type { Answer, Payload } from '../schema/payload';
import { taskReportsIn } from './status';

const BASE = { number: 55, level: 'error', scope: NOVEMBER_2025 } as const;

const REQUIRED: Rule = {
  ...BASE,
  id: 'mcp-task-required',
  side: 'server',
  summary: 'A tool whose taskSupport is required refuses a call that asks for no task with -32601.',
  fix: 'Answer with the JSON-RPC error -32601, or make taskSupport optional.',
  spec: legacyLink('basic/utilities/tasks#tool-level-negotiation'),
};

const TIMESTAMP: Rule = {
  ...BASE,
  id: 'mcp-task-timestamp',
  side: 'sender',
  summary: 'A task’s createdAt and lastUpdatedAt are in ISO 8601.',
  fix: 'Write the time like 2026-01-31T09:30:00Z.',
  spec: legacyLink('basic/utilities/tasks#ttl-and-resource-management'),
};

const ID_REUSED: Rule = {
  ...BASE,
  id: 'mcp-task-id-reused',
  side: 'sender',
  summary: 'A new task does not get the id of one that is still kept.',
  fix: 'Take each id from a secure random source, such as crypto.randomUUID().',
  spec: legacyLink('basic/utilities/tasks#task-id-requirements'),
  needs: [
    ALL_MESSAGES,
    {
      isMet: isInSession,
      reason: 'Without a session, the server may have been restarted between two tasks.',
    },
  ],
};

const UNRELATED_QUESTION: Rule = {
  ...BASE,
  id: 'mcp-task-question-meta',
  level: 'warning',
  side: 'server',
  summary: 'A request that a task makes of the client names that task in _meta.',
  caveat: 'That is a MUST, but only the stream of tasks/result suggests that the request is the task’s.',
  fix: `Add "${metaKey('related-task')}": {"taskId": …} to the request’s _meta.`,
  spec: legacyLink('basic/utilities/tasks#associating-task-related-messages'),
};

const QUESTION_METHODS = ['elicitation/create', 'sampling/createMessage'];

interface Created {
  createdAt: unknown;
  /** Its time to live may have begun as soon as its call was sent. */
  keptUntil: number;
}

/** Only the start is tested, since the standard allows many forms of the rest. RFC 3339 permits a space for the T. */
const ISO_8601 = /^\d{4}-?\d\d-?\d\d($|[T ]\d\d)/i;

export const TASK_CREATION: McpRuleSet = {
  rules: [REQUIRED, TIMESTAMP, ID_REUSED, UNRELATED_QUESTION],
  create({ report, traffic, listedTools }) {
    /** By id, under the side that runs the task. */
    const tasksOf = traffic.perSide(() => new BoundedMap<Created, string | undefined>(MAX_REMEMBERED));

    function checkId({ json, call, message }: Answer): void {
      const task = json.get('task');
      const [at, createdAt] = [task.get('taskId'), task.get('createdAt').value];
      if (at.string === undefined) return;
      const tasks = tasksOf(message.exchange)[message.from];
      const earlier = tasks.get(at.string);
      // A server may answer a repeated call with the task that it has already.
      if (earlier && earlier.createdAt === createdAt) return;
      tasks.set(at.string, {
        createdAt,
        keptUntil: call.exchange.request.at + (task.get('ttl').number ?? Infinity),
      });
      if (earlier && message.at < earlier.keptUntil)
        report(ID_REUSED, 'This new task has the id of an earlier one, whose ttl has not run out.', message, {
          at,
        });
    }

    function checkParams({ method, json, message }: Payload): void {
      const { exchange, from } = message;
      // A cancelled task may be deleted at once.
      if (method === 'tasks/cancel') tasksOf(exchange)[otherSide(from)].delete(json.get('taskId').string);
      if (exchange.call?.method !== 'tasks/result' || !QUESTION_METHODS.includes(method)) return;
      const at = metaIn(json, 'related-task').get('taskId');
      if (!at.exists) report(UNRELATED_QUESTION, `This ${method} names no task.`, message, { at });
    }

    function checkRequired(answer: Answer): void {
      const { call, message } = answer;
      if (call.params.get('task').exists) return;
      const capabilities = traffic.conversationOf(call.exchange).handshakeResult?.get('capabilities');
      if (!runsToolsAsTasks(capabilities)) return;
      const { taskSupport } = asObject(listedTools.definitionFor(answer)?.execution);
      if (taskSupport === 'required')
        report(
          REQUIRED,
          'The tool requires a task, but a call without one got a result, and not -32601.',
          message,
        );
    }

    return {
      payload(payload) {
        const { kind, method, json, message, revision } = payload;
        if (revision !== NOVEMBER_2025) return;
        if (kind === 'params') checkParams(payload);
        else if (kind === 'task-handle') checkId(payload);
        // An error with another code may have a cause of its own, which was found first.
        if (kind === 'result' && method === 'tools/call') checkRequired(payload);
        for (const task of kind === 'task-handle' ? [json.get('task')] : taskReportsIn(message)) {
          const at = [task.get('createdAt'), task.get('lastUpdatedAt')].find(
            ({ string }) => string !== undefined && !ISO_8601.test(string),
          );
          if (at) return report(TIMESTAMP, mustBe(at, 'a time in ISO 8601'), message, { at });
        }
      },
    };
  },
};
