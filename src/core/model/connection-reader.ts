import type { ProtocolId } from '../capture/records';
import { combined, type CheckContext, type Checks } from './checks/check';
import { RULE_SETS } from './checks';
import { LateFrames } from './checks/timing/late-frames';
import { Stalls } from './checks/timing/stalls';
import type { TimingContext } from './checks/timing/terms';
import type { Connection } from './connection';
import type { Protocols, Reader, ReaderContext } from './protocol';
import type { RowIndex } from './rows/row-index';

type ModelServices = Pick<ReaderContext, 'createOperation' | 'transcriptOf' | 'operationOfTask'> &
  Pick<CheckContext, 'report' | 'canCheck' | 'cannotSee' | 'trail' | 'otherServers'> &
  Pick<TimingContext, 'hasFinding' | 'isDisturbed'>;

/** The readers and checks of one connection. While its protocol is being detected, it has those of both. */
export class ConnectionReader {
  readonly stalls: Stalls;
  readonly #lateFrames: LateFrames;
  readonly #connection: Connection;
  readonly #protocols: Protocols;
  readonly #services: ModelServices;
  readonly #readers: Partial<Record<ProtocolId, Reader>> = {};
  #checks: Partial<Record<ProtocolId, Checks>> = {};

  constructor(connection: Connection, protocols: Protocols, services: ModelServices) {
    this.#connection = connection;
    this.#protocols = protocols;
    this.#services = services;
    const context: TimingContext = {
      ...services,
      roleOf: ({ request }, method) => request.protocol && protocols[request.protocol].timing.roleOf(method),
      termsOf: ({ request }) =>
        request.protocol && protocols[request.protocol].timing.terms(connection.identity?.version),
    };
    this.stalls = new Stalls(context);
    this.#lateFrames = new LateFrames(context);
  }

  checkTiming(rows: RowIndex, firstRow: number): void {
    for (let row = firstRow; row < rows.length; row++) {
      const rowClass = rows.classOf(row);
      this.stalls.row(rowClass);
      this.#lateFrames.row(row, rows.at(row), rowClass);
    }
  }

  reader(protocol: ProtocolId): Reader {
    const connection = this.#connection;
    return (this.#readers[protocol] ??= this.#protocols[protocol].createReader({
      ...this.#services,
      isObserved: connection.record.isObserved === true,
      calls: connection.calls,
      catalog: connection.catalog,
      catalogChanged(page) {
        connection.catalogVersion++;
        connection.listings.add(page);
      },
    }));
  }

  checks(protocol: ProtocolId): Checks {
    return (this.#checks[protocol] ??= this.#createChecks(protocol));
  }

  /** After a restart the server may be another, so it is not held to anything that the old one said or did. */
  forgetChecks(): void {
    this.#checks = {};
  }

  #createChecks(protocol: ProtocolId): Checks {
    const { record, calls, catalog } = this.#connection;
    const context = { ...this.#services, record, calls, catalog };
    const common = RULE_SETS.map((set) => set.create(context));
    return combined([...common, ...this.#protocols[protocol].createChecks(context)], context);
  }
}
