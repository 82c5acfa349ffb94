import { MODERN_REVISION } from './revisions';

/** `page` is as it is named in that revision, with its anchor. */
export const specLink = (page: string, revision: string = MODERN_REVISION): string =>
  `https://modelcontextprotocol.io/specification/${revision}/${page}`;

export const CORE_TASKS_REVISION = '2025-11-25';

/** These pages moved to another folder in 2026. */
export const patternLink = (page: string, revision: string = MODERN_REVISION): string =>
  specLink(`basic/${revision === MODERN_REVISION ? 'patterns' : 'utilities'}/${page}`, revision);

export const coreTasksLink = (anchor: string): string => patternLink(`tasks#${anchor}`, CORE_TASKS_REVISION);

export const tasksExtensionLink = (anchor: string): string =>
  `https://github.com/modelcontextprotocol/ext-tasks/blob/main/specification/draft/tasks.md#${anchor}`;
