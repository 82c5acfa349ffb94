import type { Diagnosis, Identity, Pins, Retry, Route } from '../capture/records';
import type { Connection, Phase } from '../model/connection';
import { hostOf } from '../net/address';
import type { Live } from './context';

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
  pins: Pins;
  name: string;
  route: Route;
  phase: Phase;
  isObserved: boolean;
  identity: Identity | undefined;
  diagnosis: Diagnosis | undefined;
  notices: NoticeView[];
  /** The context that the next message to an agent goes on with. */
  contextId: string | undefined;
  catalogVersion: number;
  isLoadingCatalog: boolean;
}

export function connectionView(connection: Connection, live: Live | undefined): ConnectionView {
  const { id, ordinal, phase, identity, diagnosis, catalogVersion, record, vantage } = connection;
  return {
    id,
    ordinal,
    phase,
    identity,
    diagnosis,
    catalogVersion,
    name: identity?.name ?? hostOf(new URL(record.address)),
    address: record.address,
    pins: record.pins ?? {},
    route: vantage.route,
    isObserved: record.isObserved === true,
    notices: Array.from(live?.line.notices ?? [], ([noticeId, { text, choices }]) => ({
      id: noticeId,
      text,
      choices: choices.map((choice) => ('take' in choice ? { label: choice.label } : choice)),
    })),
    contextId: live?.driver?.contextId,
    isLoadingCatalog: live?.catalogLoading !== undefined,
  };
}
