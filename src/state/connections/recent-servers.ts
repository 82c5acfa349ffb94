import { STAND_IN } from '../../core/capture/masking/stand-ins';
import type { Pins, ProtocolId } from '../../core/capture/records';
import type { ConnectionView } from '../../core/engine/connections/view';
import { isMockUrl } from '../../core/net/address';
import { addRecent, forgetRecent, useRecents } from '../drafts/recents';
import { loadDraftMask } from '../drafts/tab-drafts';
import { whenComposing } from '../load-ahead';

const LIST = 'addresses';

/** A server that was connected to. It has no headers, and a key in its address is masked. */
export interface RecentServer {
  address: string;
  name?: string | undefined;
  protocol?: ProtocolId | undefined;
  pins?: Pins | undefined;
}

/** A stand-in's number depends on when its secret was seen, so it does not tell servers apart. */
export const shownAddress = ({ address }: RecentServer): string => address.replace(STAND_IN, '…');

const isSameAs = (server: RecentServer) => (other: RecentServer) =>
  shownAddress(other) === shownAddress(server);

export const forgetServer = (server: RecentServer): void => forgetRecent(LIST, isSameAs(server));

/** Only the companion can start a process, and a mock ends with its tab, so neither is remembered. */
export async function rememberServer({ address, identity }: ConnectionView, pins: Pins): Promise<void> {
  if (address.startsWith('stdio:') || isMockUrl(address)) return;
  await whenComposing;
  const { withoutSecrets } = await loadDraftMask();
  const server = withoutSecrets({ address, name: identity?.name, protocol: identity?.protocol, pins });
  forgetServer(server);
  addRecent(LIST, server, 'database');
}

/** Newest first. */
export const useRecentServers = (): RecentServer[] => useRecents<RecentServer>(LIST);
