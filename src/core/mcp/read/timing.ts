import type { ProtocolTiming, Role } from '../../model/checks/timing/terms';
import { knownRevision } from '../revisions';
import { linkIn, specLink } from '../spec-links';

const ROLES = new Map<string, Role>([
  ['notifications/cancelled', 'cancel'],
  ['tasks/cancel', 'cancel'],
  ['notifications/progress', 'report'],
  ['notifications/message', 'report'],
  ['subscriptions/listen', 'subscription'],
  ['tasks/result', 'blocking'],
]);

export const MCP_TIMING: ProtocolTiming = {
  roleOf: (method) => ROLES.get(method),
  links: (version) => ({
    cancel: linkIn(knownRevision(version), specLink('basic/patterns/cancellation#behavior-requirements')),
    updates: linkIn(knownRevision(version), specLink('basic/patterns/progress#progress-flow')),
  }),
};
