import { ROW_KINDS, type RowClass } from './row-index';
import { STATES } from './states';

/** Every term must hold. Fields are cheap to test; text needs the row's payload. */
export interface Filter {
  fields: ((row: RowClass) => boolean)[];
  /** In the capture's milliseconds, both ends included. */
  spans: { from: number; to: number; isWanted: boolean }[];
  texts: ((lowerCaseText: string) => boolean)[];
}

export class FilterError extends Error {}

function oneOf<T extends string>(field: string, value: string, choices: readonly T[]): T {
  const choice = choices.find((candidate) => candidate === value);
  if (!choice) throw new FilterError(`“${field}:${value}” is unknown. Use one of: ${choices.join(', ')}.`);
  return choice;
}

function wildcard(pattern: string): RegExp {
  const pieces = pattern.split('*').map((piece) => piece.replace(/[^\w]/g, '\\$&'));
  return new RegExp(`^${pieces.join('.*')}$`);
}

const FIELDS: Record<string, (value: string) => (row: RowClass) => boolean> = {
  method(value) {
    const pattern = wildcard(value);
    return ({ method }) => method !== undefined && pattern.test(method);
  },
  kind(value) {
    const kind = oneOf('kind', value, ROW_KINDS);
    return (row) => row.kind === kind;
  },
  dir(value) {
    const from = oneOf('dir', value, ['in', 'out']) === 'in' ? 'server' : 'client';
    return (row) => row.from === from;
  },
  state(value) {
    const state = oneOf('state', value, STATES);
    return (row) => row.state === state;
  },
  task: (value) => (row) => row.operation?.id === value || !!row.operation?.taskId?.startsWith(value),
  conn: (value) => (row) => row.connection.id === value || row.connection.name.includes(value),
  is(value) {
    oneOf('is', value, ['error']);
    return (row) => row.isError === true;
  },
};

function spanOf(value: string): { from: number; to: number } {
  const [, from, to] = /^(\d+(?:\.\d+)?)?\.\.(\d+(?:\.\d+)?)?$/.exec(value) ?? [];
  if (!from && !to) throw new FilterError(`“time:${value}” is no range. Write seconds, as in time:1.5..3.`);
  return { from: Number(from ?? 0) * 1000, to: Number(to ?? Infinity) * 1000 };
}

const TERM = new RegExp(
  `(-(?=\\S))?(?:(${Object.keys(FIELDS).join('|')}|time):)?(?:"([^"]*)"(?!\\S)|(\\S*))`,
  'g',
);

/** Throws a FilterError that names the term at fault. */
export function parseFilter(source: string): Filter {
  const filter: Filter = { fields: [], spans: [], texts: [] };
  for (const [, minus, field, quotedValue, bareValue] of source.matchAll(TERM)) {
    const value = quotedValue ?? bareValue ?? '';
    const wanted = minus === undefined;
    if (field === 'time') filter.spans.push({ ...spanOf(value), isWanted: wanted });
    else if (field) {
      if (value === '') throw new FilterError(`“${field}:” needs a value.`);
      const test = FIELDS[field]!(value);
      filter.fields.push((row) => test(row) === wanted);
    } else if (value !== '') {
      const needle = value.toLowerCase();
      filter.texts.push((text) => text.includes(needle) === wanted);
    }
  }
  return filter;
}
