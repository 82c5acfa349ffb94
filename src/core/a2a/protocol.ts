import type { Role } from '../model/checks/timing/terms';
import type { ProtocolModule } from '../net/client/protocol-module';
import { createA2aChecks } from './checks';
import { A2A_GROUNDS } from './checks/grounds';
import { specLink } from './checks/rule';
import { detectA2a } from './drive/detect';
import { a2aReplay } from './drive/replay';
import { verbOf, type Verb } from './methods';
import { describeA2a, introduceA2a, renderA2a } from './read/describe';
import { A2aReader } from './read/reader';
import { A2aResult } from './read/result';
import { A2aTapObserver } from './read/tap-observer';
import { variationOfA2a } from './read/variations';

const ROLES = new Map<Verb | undefined, Role>([
  ['cancel', 'cancel'],
  ['subscribe', 'subscription'],
]);

export const a2a: ProtocolModule = {
  detect: detectA2a,
  replay: a2aReplay,
  createTapObserver: (live) => new A2aTapObserver(live),
  createReader: (context) => new A2aReader(context),
  createChecks: createA2aChecks,
  variationOf: variationOfA2a,
  describe: describeA2a,
  introduce: introduceA2a,
  render: renderA2a,
  startResult: () => new A2aResult(),
  blankResult: async (method, params) => (await import('./read/blank-result')).blankA2aResult(method, params),
  grounds: A2A_GROUNDS,
  timing: {
    roleOf: (method) => ROLES.get(verbOf(method)),
    terms(version) {
      const link = (current: string, legacy: string): string =>
        version === '0.3' ? specLink(legacy, version) : specLink(current);
      return {
        // An agent need only attempt to cancel.
        stopping: () => ({ level: 'note', spec: link('315-cancel-task', '74-taskscancel') }),
        updates: link('35-task-update-delivery-mechanisms', '72-messagestream'),
      };
    },
  },
};
