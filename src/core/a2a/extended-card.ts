import { Probes } from '../net/transport/probes';
import type { Session } from './drive/session';
import { member } from './member';

/** Asks for it where the card has one and there are credentials to show. The reader takes it into the catalog. */
export async function fetchExtendedCard(session: Session): Promise<void> {
  const { card, live, link } = session;
  const isOffered =
    member(card!.get('capabilities'), 'extendedAgentCard').value === true ||
    member(card!, 'supportsAuthenticatedExtendedCard').value === true;
  const { headers = [], parameters = [] } = live.credentials ?? {};
  const isSignedIn = Object.keys(session.credentials).length + headers.length + parameters.length > 0;
  if (!isOffered || !isSignedIn || !live.trusts(link.endpoint.url)) return;
  await new Probes(live).attempt(
    'A2A extended card',
    session.request(session.nameOf('card'), undefined, {}, 'brief'),
  );
}
