import type { Pins, Retry, Route } from '../../capture/records';
import type { Connection, Phase } from '../../model/connection';
import { hostOf } from '../../net/address';
import type { ActiveConnection } from '../context';

export interface NoticeView {
  id: string;
  text: string;
  /** A choice that has an address or pins is taken by connecting again with them. */
  choices: Retry[];
}

export interface ConnectionView extends Pick<
  Connection,
  'id' | 'ordinal' | 'identity' | 'diagnosis' | 'catalogVersion' | 'isProcess' | 'isInsecure'
> {
  address: string;
  /** The address without its query or secrets. Drafts are stored under it. */
  place: string;
  pins: Pins;
  name: string;
  /** The user gave its tap that name. */
  isNamed: boolean;
  /** The name of a tap's client. */
  caller: string | undefined;
  route: Route;
  /** `recorded` means that the connection was still open when its capture was stored. */
  phase: Phase | 'recorded';
  isObserved: boolean;
  notices: NoticeView[];
  /** Undefined for a process or a tap, which have no sign-in. */
  signIn: { id: string; isSignedIn: boolean; refusedRow: number | undefined } | undefined;
  isLoadingCatalog: boolean;
}

/** The name that the user gave it, or the server's own or, until it has given one, its host. */
export const shortNameOf = ({ identity, record }: Connection): string =>
  record.name ?? identity?.name ?? hostOf(new URL(record.address));

function phaseOf({ phase }: Connection, isActive: boolean): ConnectionView['phase'] {
  if (isActive || phase === 'closed' || phase === 'failed') return phase;
  return phase === 'connecting' ? 'failed' : 'recorded';
}

export function connectionView(connection: Connection, entry: ActiveConnection | undefined): ConnectionView {
  const { id, ordinal, phase, identity, diagnosis, catalogVersion, record, vantage } = connection;
  const { live, catalogLoading } = entry ?? {};
  const credentials = live?.credentials;
  return {
    id,
    ordinal,
    phase: phaseOf(connection, entry !== undefined),
    identity,
    diagnosis: live || phase === 'failed' || phase === 'closed' ? diagnosis : undefined,
    catalogVersion,
    isProcess: connection.isProcess,
    isInsecure: connection.isInsecure,
    name: shortNameOf(connection),
    isNamed: record.name !== undefined,
    caller: record.caller,
    address: live?.address.href ?? record.address,
    place: connection.place,
    pins: live?.pins ?? record.pins ?? {},
    route: vantage.route,
    isObserved: record.isObserved === true,
    notices: Array.from(live?.notices ?? [], ([noticeId, { text, choices }]) => ({
      id: noticeId,
      text,
      choices: choices.map((choice) => ('take' in choice ? { label: choice.label } : choice)),
    })),
    signIn: credentials && {
      id: credentials.id,
      isSignedIn: credentials.isSignedIn,
      // If detection is refused, its failure offers the sign-in, and knows how to connect afterwards.
      refusedRow: entry?.driver && credentials.refusal?.lastRow,
    },
    isLoadingCatalog: catalogLoading !== undefined,
  };
}
