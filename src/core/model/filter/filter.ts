import { FilterError } from './error';
import { connectionTest, taskTest, type ClassTest } from './owners';
import { FIELD_NAMES, termsOf, type FieldName, type Term } from './terms';
import type { Model } from '../model';
import { pendingRows } from '../pairs';
import { Pattern } from './pattern/pattern';
import { ROW_KINDS } from '../row-index';
import { methodOf } from '../row-method';
import { STATES } from '../states';

/** Every term must hold. Fields are cheap to test; text needs the row's payload. */
export interface Filter {
  fields: { testIn: (model: Model) => ClassTest; isWanted: boolean }[];
  /** A task gets its id, and a connection its name, after their first rows. */
  canFieldsChange: boolean;
  /** In the capture's milliseconds, both ends included. */
  spans: { from: number; to: number; isWanted: boolean }[];
  /** What is true of a few rows, and may change as the capture grows. */
  marks: { rowsOf: (model: Model) => number[]; isWanted: boolean }[];
  /** A string is in lower case. */
  texts: { sought: string | Pattern; isWanted: boolean }[];
}

export const CHOICES = {
  kind: ROW_KINDS,
  dir: ['in', 'out'],
  state: STATES,
  is: ['error', 'pending', 'finding'],
} as const;

const fault = ({ valueStart, end }: Term, message: string): FilterError =>
  new FilterError(message, valueStart, end);

function oneOf<T extends string>(term: Term, choices: readonly T[]): T {
  const choice = choices.find((candidate) => candidate === term.value);
  if (choice) return choice;
  throw fault(term, `“${term.field}:${term.value}” is unknown. Use one of: ${choices.join(', ')}.`);
}

/** Without a regular expression, which many stars would send backtracking. */
function fits(pattern: string, text: string): boolean {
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

function methodTest({ rows }: Model, pattern: string): ClassTest {
  return (rowClass) => {
    const method = methodOf(rows, rowClass);
    return method !== undefined && fits(pattern, method);
  };
}

function spanOf(term: Term): { from: number; to: number } {
  const [, from, to] = /^(\d+(?:\.\d+)?)?\.\.(\d+(?:\.\d+)?)?$/.exec(term.value) ?? [];
  if (!from && !to) throw fault(term, `“time:${term.value}” is no range. Write seconds, as in time:1.5..3.`);
  // Not by multiplying, which makes 1.001 s a little less than 1001 ms.
  const span = { from: from ? Number(`${from}e3`) : 0, to: to ? Number(`${to}e3`) : Infinity };
  if (span.from > span.to) throw fault(term, `“time:${term.value}” ends before it starts.`);
  return span;
}

export const rowsWithFindings = ({ findings }: Model, rule = '*'): number[] =>
  findings.tallies
    .filter((tally) => fits(rule, tally.rule))
    .flatMap((tally) => findings.repeatsOf(tally).map(({ row }) => row));

function addField(filter: Filter, field: FieldName, term: Term): unknown {
  const { value, isWanted } = term;
  const byClass = (test: ClassTest): unknown => filter.fields.push({ testIn: () => test, isWanted });
  filter.canFieldsChange ||= field === 'task' || field === 'conn';
  switch (field) {
    case 'method':
      return filter.fields.push({ testIn: (model) => methodTest(model, value), isWanted });
    case 'kind':
    case 'state':
      oneOf(term, CHOICES[field]);
      return byClass((row) => row[field] === value);
    case 'dir': {
      const side = oneOf(term, CHOICES.dir) === 'in' ? 'server' : 'client';
      return byClass(({ from }) => from === side);
    }
    case 'task':
      return filter.fields.push({ testIn: (model) => taskTest(model, value), isWanted });
    case 'conn':
      return filter.fields.push({ testIn: (model) => connectionTest(model, value), isWanted });
    case 'time':
      return filter.spans.push({ ...spanOf(term), isWanted });
    case 'rule':
      return filter.marks.push({ rowsOf: (model) => rowsWithFindings(model, value), isWanted });
    case 'is':
      if (oneOf(term, CHOICES.is) === 'error') return byClass(({ isError }) => isError === true);
      return filter.marks.push({ rowsOf: value === 'pending' ? pendingRows : rowsWithFindings, isWanted });
  }
}

function soughtBy({ value, flags, start, isQuoted }: Term): string | Pattern {
  if (flags !== undefined)
    return new Pattern(value, [...new Set(flags.replaceAll('g', ''))].join(''), start + 1);
  // An address or a port is no attempt at a field.
  const name = isQuoted ? undefined : /^[a-z]+:(?=[a-z*])/i.exec(value)?.[0];
  if (!name) return value.toLowerCase();
  const message = `“${name}” is no field. Use one of: ${FIELD_NAMES.join(', ')}. To find it as text, put it in quotes.`;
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
      throw fault(term, `“${field}:” takes no regular expression. To mean the slashes, put them in quotes.`);
    if (field) addField(filter, field, term);
    else if (value !== '') filter.texts.push({ sought: soughtBy(term), isWanted });
  }
  return filter;
}
