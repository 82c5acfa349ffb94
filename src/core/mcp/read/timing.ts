import type { ProtocolTiming, Role } from '../../model/checks/timing/terms';
import { REVISIONS } from '../revisions';
import { patternLink } from '../spec-links';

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
  links(version) {
    const revision = REVISIONS.find((known) => known === version);
    return {
      cancel: patternLink('cancellation#behavior-requirements', revision),
      updates: patternLink('progress#progress-flow', revision),
    };
  },
};
