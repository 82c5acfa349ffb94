import type { RuleSet } from '../../model/checks/check';
import type { McpCheckContext } from './conversations';
import { CANCEL_ANSWERS } from './patterns/cancel-answers';
import { CANCEL_TARGETS } from './patterns/cancel-targets';
import { INPUT_REQUESTS } from './patterns/input-requests';
import { PROGRESS } from './patterns/progress';
import { RETRIES } from './patterns/retries';
import { SUBSCRIPTIONS } from './patterns/subscriptions';
import { LOGS } from './server/logging';
import { TASK_HANDLES } from './tasks/handles';
import { TASK_INPUT_KEYS } from './tasks/input-keys';
import { TASK_PAYLOADS } from './tasks/payloads';
import { TASK_STATUS } from './tasks/status';

/** Progress, cancels, logs, subscriptions, input rounds and tasks. */
export const WORK: RuleSet<McpCheckContext>[] = [
  PROGRESS,
  CANCEL_TARGETS,
  CANCEL_ANSWERS,
  LOGS,
  SUBSCRIPTIONS,
  INPUT_REQUESTS,
  RETRIES,
  TASK_STATUS,
  TASK_HANDLES,
  TASK_PAYLOADS,
  TASK_INPUT_KEYS,
];
