import type { ProtocolTiming, Role } from '../../model/checks/timing/terms';
import { verbOf, type Verb } from '../methods';

const ROLES = new Map<Verb | undefined, Role>([
  ['cancel', 'cancel'],
  ['subscribe', 'subscription'],
]);

export const A2A_TIMING: ProtocolTiming = {
  roleOf: (method) => ROLES.get(verbOf(method)),
  links: (version) =>
    version === '0.3'
      ? {
          cancel: 'https://a2a-protocol.org/v0.3.0/specification/#74-taskscancel',
          updates: 'https://a2a-protocol.org/v0.3.0/specification/#72-messagestream',
        }
      : {
          cancel: 'https://a2a-protocol.org/v1.0.0/specification/#315-cancel-task',
          updates: 'https://a2a-protocol.org/v1.0.0/specification/#35-task-update-delivery-mechanisms',
        },
};
