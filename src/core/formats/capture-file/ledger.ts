import type { Cause, FindingRecord, Observation } from '../../capture/records';

export const REPEATED = 'Skipped for repeating an earlier record';
export const ORPHANED = 'Skipped for depending on a record that is missing';

/** The model opens an operation of its own for a server's question, and names it after the row. */
const isDerived = (operation: string): boolean => /^row\d+$/.test(operation);

/** Knows what a file has introduced so far, since the model trusts every id that it is given. */
export class Ledger {
  readonly #connections = new Set<string>();
  readonly #operations = new Set<string>();
  readonly #actions = new Set<string>();
  readonly #exchanges = new Set<number>();
  readonly #responses = new Set<number>();
  readonly #rules = new Map<string, FindingRecord['rule']>();
  #hasGaps = false;

  /** Rows have other numbers from here on, so the names of derived operations no longer hold. */
  noteGap(): void {
    this.#hasGaps = true;
  }

  /** Enters the record, or says why not. */
  admit(record: Observation): typeof REPEATED | typeof ORPHANED | undefined {
    if (!this.#isFounded(record)) return ORPHANED;
    if (!this.#introduce(record)) return REPEATED;
    if (record.type === 'finding') {
      // Findings are tallied by the identity of their rule.
      const key = JSON.stringify(record.rule);
      this.#rules.set(key, (record.rule = this.#rules.get(key) ?? record.rule));
    }
    return undefined;
  }

  #isFounded(record: Observation): boolean {
    switch (record.type) {
      case 'connection':
        return true;
      case 'route':
      case 'status':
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
        return this.#exchanges.has(record.exchange);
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
    return isDerived(operation) ? !this.#hasGaps : this.#operations.has(operation);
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
      default:
        return true;
    }
  }
}

const addNew = <Id>(ids: Set<Id>, id: Id): boolean => ids.size < ids.add(id).size;
