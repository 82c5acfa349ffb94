import type { Cause, Observation } from '../../capture/records';

const REPEATED = 'Skipped for repeating an earlier record';
const ORPHANED = 'Skipped for depending on a record that is missing';

/** An operation for a server's question has no record: the model derives it, and tolerates one that is missing. */
const isDerived = (operation: string): boolean => /^asked\d+\.\d+$/.test(operation);

/** Tracks the ids that a file has introduced, so that no record reaches the model with an unknown or a repeated one. */
export class KnownIds {
  readonly #connections = new Set<string>();
  readonly #operations = new Set<string>();
  readonly #actions = new Set<string>();
  readonly #exchanges = new Set<number>();
  readonly #responses = new Set<number>();
  readonly #interventions = new Set<string>();

  /** Notes the record's id. If the record must be skipped, returns the reason. */
  admit(record: Observation): typeof REPEATED | typeof ORPHANED | undefined {
    if (!this.#hasKnownReferences(record)) return ORPHANED;
    return this.#introduce(record) ? undefined : REPEATED;
  }

  #hasKnownReferences(record: Observation): boolean {
    switch (record.type) {
      case 'connection':
      case 'pause':
        return true;
      case 'route':
      case 'status':
      case 'restart':
      case 'audit':
      case 'operation':
        return this.#connections.has(record.connection);
      case 'request':
        return (
          this.#connections.has(record.connection) &&
          this.#knows(record.cause) &&
          [record.carrier, record.follows].every((id) => id === undefined || this.#exchanges.has(id))
        );
      case 'chunk':
      case 'accept':
        return this.#responses.has(record.exchange);
      case 'response':
      case 'finding':
      case 'intervention':
        return this.#exchanges.has(record.exchange);
      case 'delivery':
        return this.#interventions.has(`${record.exchange} ${record.intervention}`);
      case 'close':
        return this.#exchanges.has(record.exchange) && this.#knows(record);
      case 'action':
        return this.#knows({ operation: record.operation });
      case 'note':
        return this.#connections.has(record.connection) && this.#knows(record.cause);
    }
  }

  #knows({ operation, action }: Cause): boolean {
    if (action !== undefined && !this.#actions.has(action)) return false;
    if (operation === undefined) return true;
    return isDerived(operation) || this.#operations.has(operation);
  }

  #introduce(record: Observation): boolean {
    switch (record.type) {
      case 'connection':
        return addNew(this.#connections, record.connection);
      case 'operation':
        return !isDerived(record.operation) && addNew(this.#operations, record.operation);
      case 'action':
        return addNew(this.#actions, record.action);
      case 'request':
        return addNew(this.#exchanges, record.exchange);
      case 'response':
        return addNew(this.#responses, record.exchange);
      case 'intervention':
        this.#interventions.add(`${record.exchange} ${record.intervention}`);
        return true;
      default:
        return true;
    }
  }
}

const addNew = <Id>(ids: Set<Id>, id: Id): boolean => ids.size < ids.add(id).size;
