import { Changes } from '../core/engine/changes';
import type { Hubs } from '../core/intercept/hubs';
import type { Workspace } from '../core/workspace/workspace';

/** What the engines of all captures share with the parts of the worker that load on demand. */
export const shared: { changes: Changes; hubs?: Hubs; workspace?: Workspace } = { changes: new Changes() };
