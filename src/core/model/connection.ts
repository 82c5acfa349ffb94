import { mergeHeaders } from '../capture/headers';
import { holdsStandIn } from '../capture/masking/stand-ins';
import type {
  Conclusion,
  ConnectionRecord,
  Diagnosis,
  Identity,
  ProtocolId,
  RouteRecord,
  StatusRecord,
  Vantage,
} from '../capture/records';
import { emptyCatalog, Listings } from './catalog';
import { combined, type CheckContext, type Checks } from './checks/check';
import { depthCheck } from './checks/depth-check';
import { bufferingCheck } from './checks/timing/buffering';
import { TimingChecks } from './checks/timing/index';
import type { TimingContext } from './checks/timing/terms';
import { CallTable } from './exchanges/call-table';
import type { Protocol, Reader, ReaderContext } from './protocol';

export type Protocols = Record<ProtocolId, Protocol>;
export type Phase = 'connecting' | StatusRecord['phase'];

type ModelServices = Pick<ReaderContext, 'createOperation' | 'report'> &
  Pick<CheckContext, 'canCheck' | 'cannotSee'> &
  Pick<TimingContext, 'hasFinding'>;

export class Connection {
  readonly calls = new CallTable();
  readonly catalog = emptyCatalog();
  readonly listings = new Listings();
  readonly timing: TimingChecks;
  readonly #readers = new Map<ProtocolId, Reader>();
  readonly #checks = new Map<ProtocolId, Checks>();
  readonly #protocols: Protocols;
  readonly #services: ModelServices;
  vantage: Vantage;
  catalogVersion = 0;
  phase: Phase = 'connecting';
  identity: Identity | undefined;
  diagnosis: Diagnosis | undefined;
  /** Of its latest audit. */
  conclusions: Conclusion[] | undefined;
  /** Each change of phase, with the number of rows that came before it. */
  readonly phases: { phase: Phase; row: number }[] = [];
  /** It was refused, and the user has signed in since. */
  ledToSignIn = false;

  constructor(
    public record: ConnectionRecord,
    /** Its place among the servers, from 0, which gives it its number and its colour. */
    readonly ordinal: number,
    protocols: Protocols,
    services: ModelServices,
  ) {
    this.#protocols = protocols;
    this.#services = services;
    this.vantage = record;
    this.timing = new TimingChecks({
      ...services,
      roleOf: ({ request }, method) => request.protocol && protocols[request.protocol].timing.roleOf(method),
      linksOf: ({ request }) =>
        request.protocol && protocols[request.protocol].timing.links(this.identity?.version),
    });
  }

  get id(): string {
    return this.record.connection;
  }

  /** The connection that it serves, if it is an audit's or a sign-in's. */
  get serves(): string | undefined {
    return this.record.audits ?? this.record.signsIn;
  }

  get name(): string {
    return this.record.signsIn ? 'Sign-in' : (this.identity?.name ?? this.record.address);
  }

  /** Whether the attempt to connect that a row belongs to came to nothing. */
  failedToConnectAfter(row: number): boolean {
    const outcome = this.phases.find((change) => change.row > row)?.phase;
    return !this.ledToSignIn && (outcome === 'failed' || outcome === 'lost');
  }

  reroute({ route, blindSpots, address = this.record.address, headers }: RouteRecord): void {
    this.vantage = { route, blindSpots };
    if (!headers) return;
    // A credential that was not given this time is still one to ask for.
    const unanswered = this.record.headers?.filter(([, value]) => holdsStandIn(value)) ?? [];
    this.record = { ...this.record, address, headers: mergeHeaders(unanswered, headers) };
  }

  /** While its protocol is being detected, a connection carries probes of both. */
  reader(protocol: ProtocolId | undefined = this.identity?.protocol): Reader | undefined {
    if (protocol && !this.#readers.has(protocol)) {
      const reader = this.#protocols[protocol].createReader({
        calls: this.calls,
        catalog: this.catalog,
        catalogChanged: (page) => {
          this.catalogVersion++;
          this.listings.add(page);
        },
        ...this.#services,
      });
      this.#readers.set(protocol, reader);
    }
    return protocol && this.#readers.get(protocol);
  }

  check(protocol: ProtocolId): Checks {
    if (!this.#checks.has(protocol)) {
      const context = { record: this.record, calls: this.calls, catalog: this.catalog, ...this.#services };
      this.#checks.set(
        protocol,
        combined(
          [bufferingCheck(context), depthCheck(context), ...this.#protocols[protocol].createChecks(context)],
          context,
        ),
      );
    }
    return this.#checks.get(protocol)!;
  }
}
