import { Changes } from '../core/engine/changes';
import type { Hubs } from '../core/intercept/hubs';

/** What the engines of all captures share with the parts of the worker that load on demand. */
export const shared: { changes: Changes; hubs?: Hubs } = { changes: new Changes() };
