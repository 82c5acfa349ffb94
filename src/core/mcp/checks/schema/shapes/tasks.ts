/** The two designs: tasks in the core of 2025-11-25, and the extension to 2026-07-28. */
import * as z from 'zod/mini';
import { inputRequests, inputResponses } from './client-features';
import { payloads, type Methods } from './methods';
import { anyObject, integer, object, oneOf, string, type Era, type Shape } from './primitives';

interface TaskShapes {
  /** The result that hands out a task in place of an answer. */
  handle: Shape;
  methods: Methods;
}

const status = oneOf('working', 'input_required', 'completed', 'failed', 'cancelled');
const named = { taskId: string };
const common = { ...named, status, createdAt: string, lastUpdatedAt: string };
const lifetime = z.union([integer, z.null()]);

export function coreTasks(era: Era): TaskShapes {
  const { request, notification, result } = payloads(era);
  const task = { ...common, ttl: lifetime };
  const more = { statusMessage: string, pollInterval: integer };
  const sender = 'either';
  return {
    handle: z.lazy(() => result({ task: object(task, more) })),
    methods: {
      'tasks/get': () => ({ name: 'GetTask', sender, params: object(named), result: result(task, more) }),
      'tasks/result': () => ({ name: 'GetTaskPayload', sender, params: object(named), result: result() }),
      'tasks/cancel': () => ({
        name: 'CancelTask',
        sender,
        params: object(named),
        result: result(task, more),
      }),
      'tasks/list': () => ({
        name: 'ListTasks',
        sender,
        params: request({}, { cursor: string }),
        result: result({ tasks: z.array(object(task, more)) }, { nextCursor: string }),
      }),
      'notifications/tasks/status': () => ({ name: 'TaskStatus', sender, params: notification(task, more) }),
    },
  };
}

export function extensionTasks(era: Era): TaskShapes {
  const { request, notification, result } = payloads(era);
  const task = { ...common, ttlMs: lifetime };
  const more = { statusMessage: string, pollIntervalMs: integer };
  // `mcp-task-payload` says which of these each status requires.
  const details = {
    ...more,
    inputRequests: z.nullable(z.lazy(() => inputRequests(era))),
    result: z.nullable(anyObject),
    error: z.nullable(object({ code: integer, message: string })),
  };
  const sender = 'client';
  const update = (): Shape => request({ ...named, inputResponses: inputResponses(era) });
  return {
    handle: z.lazy(() => result(task, more)),
    methods: {
      'tasks/get': () => ({ name: 'GetTask', sender, params: request(named), result: result(task, details) }),
      'tasks/update': () => ({ name: 'UpdateTask', sender, params: update(), result: result() }),
      'tasks/cancel': () => ({ name: 'CancelTask', sender, params: request(named), result: result() }),
      'notifications/tasks': () => ({
        name: 'TaskStatus',
        sender: 'server',
        params: notification(task, details),
      }),
    },
  };
}
