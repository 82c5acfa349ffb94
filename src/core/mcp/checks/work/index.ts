import type { RuleSet } from '../../../model/check';
import type { McpCheckContext } from '../conversations';
import { CANCEL_ANSWERS } from './cancel-answers';
import { CANCEL_TARGETS } from './cancel-targets';
import { INPUT_REQUESTS } from './input-requests';
import { LOGS } from './logs';
import { PROGRESS } from './progress';
import { RETRIES } from './retries';
import { SUBSCRIPTIONS } from './subscriptions';
import { TASK_HANDLES } from './task-handles';
import { TASK_INPUT_KEYS } from './task-input-keys';
import { TASK_PAYLOADS } from './task-payloads';
import { TASK_STATUS } from './task-status';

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
