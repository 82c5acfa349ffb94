import type { Model } from '../model';
import type { Operation } from '../operations/operation';
import { stateFromWire, STATES, type State } from '../operations/states';
import { isFault } from '../rows/faults';
import { pendingRows } from '../rows/pairs';
import { ROW_KINDS, type RowClass, type RowIndex } from '../rows/row-index';
import { httpMethodOf, methodOf } from '../rows/row-method';
import { RowSet } from '../rows/row-numbers';
import { Pattern } from './pattern/pattern';
import { FilterError, FIELD_NAMES, termsOf, type FieldName, type Term } from './terms';

/** Every term must hold. Fields are cheap to test; text needs the row's payload. */
export interface Filter {
  fields: { testIn: (model: Model) => ClassTest; isWanted: boolean }[];
  /** Whether earlier rows may match differently later, as when a task gets its id or a connection its name. */
  canFieldsChange: boolean;
  /** In the capture's milliseconds, from one time until just before another. */
  spans: { from: number; to: number; isWanted: boolean }[];
  /** Terms that pick out single rows, such as `is:pending`. Their rows may change as the capture grows. */
  marks: { rowsOf: (model: Model) => RowSet; alsoFits?: ClassTest; isWanted: boolean }[];
  /** A string is in lower case. */
  texts: { sought: string | Pattern; isWanted: boolean }[];
}

export const CHOICES = {
  kind: ROW_KINDS,
  dir: ['in', 'out'],
  state: STATES,
  is: ['error', 'pending', 'finding', 'held'],
} as const;

const fault = ({ valueStart, end }: Term, message: string): FilterError =>
  new FilterError(message, valueStart, end);

/** What the screen and the protocols call some of the choices. */
const SYNONYMS = new Map([
  ['sent', 'out'],
  ['received', 'in'],
  ['note', 'log'],
  ['end', 'close'],
]);

export function oneOf<T extends string>(term: Term, choices: readonly T[]): T {
  const word = term.value.toLowerCase();
  const state = stateFromWire(word);
  const meant = SYNONYMS.get(word) ?? (state === 'unknown' ? word : state);
  const choice = choices.find((candidate) => candidate === meant);
  if (choice) return choice;
  throw fault(term, `“${term.field}:${term.value}” is unknown. Use one of: ${choices.join(', ')}.`);
}

/** Not a regular expression, which a pattern with many stars would make backtrack. */
export function matchesGlob(pattern: string, text: string): boolean {
  const [first = '', ...pieces] = pattern.split('*');
  const last = pieces.pop();
  if (last === undefined) return text === first;
  let at = first.length;
  for (const piece of pieces) {
    at = text.indexOf(piece, at);
    if (at === -1) return false;
    at += piece.length;
  }
  return text.startsWith(first) && text.slice(at).endsWith(last);
}

/** A2A 0.3 calls `status-update` what 1.0 calls `statusUpdate`, and a row shows whichever came. */
const normalized = (method: string): string => method.toLowerCase().replace('-update', 'update');

export const matchesMethod = (pattern: string, method: string): boolean =>
  matchesGlob(normalized(pattern), normalized(method));

function methodTest({ rows }: Model, value: string): ClassTest {
  return (rowClass) => {
    const method = methodOf(rows, rowClass);
    return method === undefined
      ? httpMethodOf(rowClass)?.toLowerCase() === value.toLowerCase()
      : matchesMethod(value, method);
  };
}

/** MCP's messages name no state, so a card's state also finds the row that brought it about. */
function rowsInState({ rows, operations, actions }: Model, state: State): RowSet {
  const found = new RowSet();
  for (const operation of operations.values()) {
    const row = operation.state === state ? rows.operations.stateRowOf(operation) : undefined;
    if (row !== undefined) found.add(row);
  }
  for (const { outcome, row } of actions.values()) if (outcome === state) found.add(row);
  return found;
}

function spanOf(term: Term): { from: number; to: number } {
  const [, from, to] = /^(\d+(?:\.\d+)?)?\.\.(\d+(?:\.\d+)?)?$/.exec(term.value) ?? [];
  if (!from && !to)
    throw fault(term, `“time:${term.value}” is not a range. Write seconds, as in time:1.5..3.`);
  // Not by multiplying, which makes 1.001 s a little less than 1001 ms.
  const span = { from: from ? Number(`${from}e3`) : 0, to: to ? Number(`${to}e3`) : Infinity };
  if (span.from > span.to) throw fault(term, `“time:${term.value}” ends before it starts.`);
  // A row shows its time to the millisecond.
  return { from: span.from - 0.5, to: span.to + 0.5 };
}

const rowsWithFindings = ({ findings }: Model, pattern = '*'): RowSet =>
  findings.rowsOf((rule) => matchesGlob(pattern, rule));

function addField(filter: Filter, field: FieldName, term: Term): unknown {
  const { value, isWanted } = term;
  const byClass = (test: ClassTest): unknown => filter.fields.push({ testIn: () => test, isWanted });
  filter.canFieldsChange ||= field === 'task' || field === 'context' || field === 'conn';
  switch (field) {
    case 'method':
      return filter.fields.push({ testIn: (model) => methodTest(model, value), isWanted });
    case 'kind': {
      const kind = oneOf(term, CHOICES.kind);
      return byClass((row) => row.kind === kind);
    }
    case 'state': {
      const state = oneOf(term, CHOICES.state);
      const alsoFits: ClassTest = (row) => row.state === state;
      return filter.marks.push({ rowsOf: (model) => rowsInState(model, state), alsoFits, isWanted });
    }
    case 'dir': {
      const dir = oneOf(term, CHOICES.dir);
      const side = dir === 'in' ? 'server' : 'client';
      return byClass(({ from, intervention }) => from === side || intervention?.dir === dir);
    }
    case 'task':
      return filter.fields.push({ testIn: (model) => taskTest(model, value), isWanted });
    case 'tool':
      return filter.fields.push({ testIn: (model) => toolTest(model, value), isWanted });
    case 'context':
      return filter.fields.push({ testIn: (model) => contextTest(model, value), isWanted });
    case 'conn':
      return filter.fields.push({ testIn: (model) => connectionTest(model, value), isWanted });
    case 'time':
      return filter.spans.push({ ...spanOf(term), isWanted });
    case 'rule':
      return filter.marks.push({ rowsOf: (model) => rowsWithFindings(model, value.toLowerCase()), isWanted });
    case 'is': {
      const choice = oneOf(term, CHOICES.is);
      if (choice === 'finding') return filter.marks.push({ rowsOf: rowsWithFindings, isWanted });
      if (choice === 'held')
        return filter.marks.push({
          rowsOf: (model) => new RowSet(model.interventions?.heldRows ?? []),
          isWanted,
        });
      if (choice === 'pending')
        return filter.marks.push({ rowsOf: (model) => new RowSet(pendingRows(model)), isWanted });
      filter.canFieldsChange = true;
      return byClass(isFault);
    }
  }
}

function soughtBy({ value, flags, start, isQuoted }: Term): string | Pattern {
  if (flags !== undefined)
    return new Pattern(value, [...new Set(flags.replaceAll('g', ''))].join(''), start + 1);
  // A URL or host:port is plain text, and not a misspelt field.
  const name = isQuoted ? undefined : /^[a-z]+:(?=[a-z*])/i.exec(value)?.[0];
  if (!name) return value.toLowerCase();
  const message = `“${name}” is not a field. Use one of: ${FIELD_NAMES.join(', ')}. To find it as text, put it in quotes.`;
  throw new FilterError(message, start, start + name.length);
}

/** Throws a FilterError that names and marks the term at fault. */
export function parseFilter(source: string): Filter {
  const filter: Filter = { fields: [], canFieldsChange: false, spans: [], marks: [], texts: [] };
  for (const term of termsOf(source)) {
    const { field, value, isWanted, isQuoted, start, end } = term;
    if (field && value === '') throw new FilterError(`“${field}:” needs a value.`, start, end);
    if (field && !isQuoted && value.startsWith('"')) throw fault(term, 'This quote is never closed.');
    if (field && !isQuoted && /^\/.+\/[gims]*$/.test(value))
      throw fault(
        term,
        `“${field}:” does not take a regular expression. To match the slashes themselves, put the value in quotes.`,
      );
    if (field) addField(filter, field, term);
    else if (value !== '') filter.texts.push({ sought: soughtBy(term), isWanted });
  }
  return filter;
}

export type ClassTest = (row: RowClass) => boolean;

/** An exact id wins, or `task:t1` would also match t10. */
function taskTest({ operations }: Model, value: string): ClassTest {
  const listed = new Set(value.split(',').map((id) => operations.get(id)));
  if (!listed.has(undefined)) return ({ operation }) => listed.has(operation);
  const isNamed = ({ id, taskId }: Operation): boolean => id === value || taskId === value;
  const isBegun = ({ taskId }: Operation): boolean => !!taskId?.startsWith(value);
  const part = value.toLowerCase();
  const isTitled = ({ title }: Operation): boolean => title.toLowerCase().includes(part);
  const all = [...operations.values()];
  const isMeant = [isNamed, isBegun].find((test) => all.some(test)) ?? isTitled;
  return ({ operation }) => !!operation && isMeant(operation);
}

/** The tool that an operation calls, if it calls one. A raw request names it only in its body. */
export function toolOf(
  rows: RowIndex,
  { method, title, isRaw, firstRow = -1 }: Operation,
): string | undefined {
  if (method !== 'tools/call') return undefined;
  return isRaw ? rows.calls.get(firstRow)?.params.get('name').string : title;
}

function toolTest({ rows }: Model, value: string): ClassTest {
  const pattern = value.toLowerCase();
  return ({ operation }) => {
    const tool = operation && toolOf(rows, operation);
    return tool !== undefined && matchesGlob(pattern, tool.toLowerCase());
  };
}

/** Like a task, a context is found by the start of its id, which is all that the screen shows. */
function contextTest({ operations }: Model, value: string): ClassTest {
  const isExact = [...operations.values()].some(({ contextId }) => contextId === value);
  return ({ operation }) =>
    isExact ? operation?.contextId === value : !!operation?.contextId?.startsWith(value);
}

/** An exact id wins, or `conn:c1` would also match a server named rpc1. */
function connectionTest({ connections }: Model, value: string): ClassTest {
  if (connections.has(value)) return ({ connection }) => connection.id === value;
  const all = [...connections.values()];
  // The number on a connection's chip. A longer one is more likely a port.
  if (/^\d\d?$/.test(value) || all.some(({ ordinal }) => `${ordinal + 1}` === value))
    return ({ connection }) => connection.ordinal + 1 === Number(value);
  const holds = (text: string): boolean => text.toLowerCase().includes(value.toLowerCase());
  // A process's chip shows its name in the config, which is also its address.
  const named = all.filter(
    ({ name, record }) =>
      holds(name) || holds(/^stdio:(.*)/.exec(record.address)?.[1]?.replaceAll('%20', ' ') ?? ''),
  );
  const meant = new Set(named.length > 0 ? named : all.filter(({ record }) => holds(record.address)));
  return ({ connection }) => meant.has(connection);
}
