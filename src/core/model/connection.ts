import { countBefore } from '../capture/count-before';
import { mergeHeaders } from '../capture/headers';
import { learnFromUser } from '../capture/masking/mask-record';
import { Secrets } from '../capture/masking/secrets';
import { holdsStandIn, STAND_IN } from '../capture/masking/stand-ins';
import type {
  Conclusion,
  ConnectionRecord,
  Diagnosis,
  Identity,
  Passage,
  RouteRecord,
  StatusRecord,
  Timed,
  Vantage,
} from '../capture/records';
import { CATALOG_KINDS, emptyCatalog, Listings, type CatalogKind } from './catalog';
import { CallTable } from './exchanges/call-table';
import type { Operation } from './operations/operation';

export type Phase = 'connecting' | StatusRecord['phase'];

export interface PhaseChange {
  phase: Phase;
  /** The number of rows that came before it. */
  row: number;
  at: number;
  diagnosis?: Diagnosis | undefined;
  /** The connection was refused, and the user signed in next. */
  ledToSignIn?: boolean;
}

/** An address without its query or secrets, by which a server is known again. */
export function placeOf(address: string): string {
  const secrets = new Secrets();
  const bare = address.split('?')[0]!;
  learnFromUser(bare, [], secrets);
  return secrets.text(bare).replace(STAND_IN, '…');
}

/** One time that the server's process was started again, or the connection was made again. */
export interface Restart {
  reason: string;
  at: number;
  /** Its own row, which the closing of the old session and the new handshake follow. */
  row: number;
  /**
   * `row` is the first row after it, where the listing of the catalog begins. The phase is `connected` if it worked, and
   * `reconnecting` if the next restart took over.
   */
  end?: { at: number; row: number; phase: Phase };
}

/** What the capture says of one connection to a server: its state, its catalog and its calls. */
export class Connection {
  readonly calls = new CallTable();
  /** Oldest first. */
  readonly operations: Operation[] = [];
  readonly catalog = emptyCatalog();
  readonly listings = new Listings();
  vantage: Vantage;
  catalogVersion = 0;
  phase: Phase = 'connecting';
  identity: Identity | undefined;
  diagnosis: Diagnosis | undefined;
  /** The conclusions of its latest audit. */
  conclusions: Conclusion[] | undefined;
  /** A request on its current route has reached a server whose certificate was not checked. */
  isInsecure = false;
  readonly phases: PhaseChange[] = [];
  readonly restarts: Restart[] = [];
  #place: string | undefined;

  constructor(
    public record: Timed<ConnectionRecord>,
    /** Its place among the servers, from 0, which gives it its number and its colour. */
    readonly ordinal: number,
  ) {
    this.vantage = record;
  }

  get id(): string {
    return this.record.connection;
  }

  get place(): string {
    return (this.#place ??= placeOf(this.record.address));
  }

  /** Equal for two connections that an audit would probe alike. */
  get endpoint(): string {
    const { protocol, transport, version } = this.identity ?? {};
    return JSON.stringify([this.record.address, protocol, transport, version]);
  }

  /** For the connection of an audit, a sign-in or an app, the id of the connection on whose behalf it was opened. */
  get serves(): string | undefined {
    return this.record.audits ?? this.record.signsIn ?? this.record.appOf;
  }

  get name(): string {
    if (this.record.appOf) return 'MCP app';
    return this.record.signsIn ? 'Sign-in' : (this.record.name ?? this.identity?.name ?? this.record.address);
  }

  get isProcess(): boolean {
    return this.record.address.startsWith('stdio:');
  }

  /** How the attempt to connect that was under way at a row ended, if it has. */
  outcomeAfter(row: number): PhaseChange | undefined {
    return this.phases[countBefore(this.phases, (change) => change.row > row)];
  }

  /** A server of the other protocol may have taken the address, and has none of the old one's items. */
  identify(identity: Identity): void {
    if (this.identity && this.identity.protocol !== identity.protocol && !this.record.isObserved) {
      const isStale = (kind: CatalogKind): boolean => (kind === 'skills') !== (identity.protocol === 'a2a');
      for (const kind of CATALOG_KINDS.filter(isStale)) this.catalog[kind] = [];
    }
    this.identity = identity;
  }

  notePassage({ isInsecure }: Passage): void {
    this.isInsecure ||= isInsecure === true;
  }

  reroute({ route, blindSpots, address = this.record.address, headers, trustedOrigins }: RouteRecord): void {
    if (trustedOrigins) {
      const { pins } = this.record;
      const all = [...(pins?.trustedOrigins ?? []), ...trustedOrigins];
      this.record = { ...this.record, pins: { ...pins, trustedOrigins: all } };
      return;
    }
    this.vantage = { route, blindSpots };
    this.isInsecure = false;
    if (!headers) return;
    // A masked header that the user did not enter again is kept, so that it is asked for next time.
    const unanswered = this.record.headers?.filter(([, value]) => holdsStandIn(value)) ?? [];
    this.record = { ...this.record, address, headers: mergeHeaders(unanswered, headers) };
    this.#place = undefined;
  }
}
