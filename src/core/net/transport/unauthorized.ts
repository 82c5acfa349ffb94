/** What can be done about a 401 without the user. It is decided at the head, before the body can pass for an answer. */
import { headerValue } from '../../capture/headers';
import { didNotArrive } from '../../model/operations/action';
import type { LiveConnection } from '../client/live-connection';
import { hasOwnAuthorization } from '../credentials/index';
import type { Head, Network } from '../ports/index';
import { isHarmlessTwice, throughRelayAgain } from './follow-ups';
import type { Outgoing, FollowUp } from './transfer';

/** Takes the request as it was before it got its credentials. */
export type Remedy = (request: Outgoing) => Promise<FollowUp | undefined>;

export function remedyFor(
  live: LiveConnection,
  sent: Outgoing,
  head: Head,
  network: Network,
): Remedy | undefined {
  const { credentials, router } = live;
  if (!credentials || sent.isRaw || hasOwnAuthorization(live)) return undefined;
  const hasToken = headerValue(sent.headers, 'authorization') !== undefined;
  if (hasToken && credentials.mayRenew(sent, head.status) && !sent.isRenewed) {
    return async (request) =>
      (await credentials.renew(sent)) && !wasCancelled(live, request) ? withNewToken(request) : undefined;
  }
  // The challenge says where and for what to sign in.
  const hidesChallenge =
    head.status === 401 &&
    network.blindSpots.includes('unexposed-headers') &&
    headerValue(head.headers, 'www-authenticate') === undefined;
  const hasMoved =
    hidesChallenge && router.move('The server said 401, and shows the page no WWW-Authenticate header.');
  return hasMoved && isHarmlessTwice(sent) ? async (request) => throughRelayAgain(request) : undefined;
}

/** A call that was cancelled in the meantime must not start now. A task has started, and is followed to its end. */
function wasCancelled({ recorder }: LiveConnection, { cause, priority }: Outgoing): boolean {
  const operation = recorder.model.operations.get(cause.operation ?? '');
  if (!operation || operation.taskId !== undefined || priority !== 'lasting') return false;
  return operation.actions.some((action) => action.kind === 'cancel' && !didNotArrive(action));
}

const withNewToken = (request: Outgoing): FollowUp => ({
  request: { ...request, isRenewed: true },
  title: 'sending it again with the new token',
  text: 'The server refused the token, so it did not act on the request.',
});
