import { learnFromUser } from '../../capture/masking/mask-record';
import { Secrets } from '../../capture/masking/secrets';
import { STAND_IN } from '../../capture/masking/stand-ins';
import type { Diagnosis, Identity, Pins, Retry, Route } from '../../capture/records';
import type { Connection, Phase } from '../../model/connection';
import { hostOf } from '../../net/address';
import type { ActiveConnection } from '../context';

export interface NoticeView {
  id: string;
  text: string;
  /** One with an address or pins is taken by connecting anew. */
  choices: Retry[];
}

export interface ConnectionView {
  id: string;
  ordinal: number;
  address: string;
  /** The address without its query, by which drafts are kept. */
  place: string;
  pins: Pins;
  name: string;
  route: Route;
  /** `recorded` is one that was open when its capture was last in use. */
  phase: Phase | 'recorded';
  isObserved: boolean;
  identity: Identity | undefined;
  diagnosis: Diagnosis | undefined;
  notices: NoticeView[];
  /** The context that the next message to an agent goes on with. */
  contextId: string | undefined;
  /** Absent where there is no signing in, as for a process or a tap. */
  signIn: { id: string; isSignedIn: boolean; refusedRow: number | undefined } | undefined;
  catalogVersion: number;
  isLoadingCatalog: boolean;
}

export function placeOf(address: string): string {
  const secrets = new Secrets();
  const bare = address.split('?')[0]!;
  learnFromUser(bare, [], secrets);
  return secrets.text(bare).replace(STAND_IN, '…');
}

/** A server that has not named itself goes by its host. */
export const shortNameOf = ({ identity, record }: Connection): string =>
  identity?.name ?? hostOf(new URL(record.address));

export function connectionView(connection: Connection, live: ActiveConnection | undefined): ConnectionView {
  const { id, ordinal, phase, identity, diagnosis, catalogVersion, record, vantage } = connection;
  const credentials = live?.live.credentials;
  return {
    id,
    ordinal,
    phase:
      live || phase === 'closed' || phase === 'failed'
        ? phase
        : phase === 'connecting'
          ? 'failed'
          : 'recorded',
    identity,
    diagnosis: live || phase === 'failed' || phase === 'closed' ? diagnosis : undefined,
    catalogVersion,
    name: shortNameOf(connection),
    address: live?.live.address.href ?? record.address,
    place: placeOf(record.address),
    pins: live?.live.pins ?? record.pins ?? {},
    route: vantage.route,
    isObserved: record.isObserved === true,
    notices: Array.from(live?.live.notices ?? [], ([noticeId, { text, choices }]) => ({
      id: noticeId,
      text,
      choices: choices.map((choice) => ('take' in choice ? { label: choice.label } : choice)),
    })),
    contextId: live?.driver?.contextId,
    signIn: credentials && {
      id: credentials.id,
      isSignedIn: credentials.isSignedIn,
      refusedRow: credentials.refusal?.lastRow,
    },
    isLoadingCatalog: live?.catalogLoading !== undefined,
  };
}
