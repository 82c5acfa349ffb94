import { CHOICES, parseFilter, toolOf } from '../../model/filter/filter';
import { FilterError, FIELD_NAMES, termsOf, type FieldName } from '../../model/filter/terms';
import type { Model } from '../../model/model';
import { joined, oneLine } from '../../model/phrases';
import { httpMethodOf } from '../../model/rows/row-method';

/** A syntax error, with its offsets in the filter's text. */
export interface FilterFault {
  message: string;
  start: number;
  end: number;
}

/** Each option's text would replace what is between `start` and `end`. */
export interface Completions {
  start: number;
  end: number;
  options: { text: string; hint: string }[];
}

type Value = [value: string, hint: string];

const MAX_OPTIONS = 50;
const MAX_VALUE_LENGTH = 200;

const FIELD_HINTS: Record<FieldName, string> = {
  method: 'a name, with * as a wildcard',
  tool: 'every row of a tool’s calls',
  kind: 'request, response, event…',
  dir: 'in or out',
  is: 'error, pending, finding or held',
  state: 'failed, working, completed…',
  task: 'a card’s title, or a task’s id',
  context: 'every row of a conversation with an agent',
  conn: 'a connection’s number or name',
  rule: 'rows that break this rule',
  time: 'seconds, as in 1.5..3',
};

const CHOICE_HINTS: Record<string, string> = {
  in: 'received',
  out: 'sent',
  error: 'what is shown in red',
  pending: 'requests that wait for an answer',
  held: 'messages that a tap is holding now',
  intervention: 'what a tap did to a message',
  finding: 'rows that break a rule',
};

export function faultIn(filter: string): FilterFault | undefined {
  try {
    parseFilter(filter);
    return undefined;
  } catch (error) {
    if (!(error instanceof FilterError)) throw error;
    return { message: error.message, start: error.start, end: error.end };
  }
}

function valuesOf(model: Model, field: FieldName): Value[] {
  switch (field) {
    case 'method': {
      const methods = new Set<string>();
      for (const [, rowClass] of model.rows.firsts()) {
        const method = rowClass.method ?? (rowClass.kind === 'request' && httpMethodOf(rowClass));
        if (method) methods.add(method);
      }
      return [...methods].sort().map((method) => [method, '']);
    }
    case 'task':
      return [...model.operations.values()].reverse().flatMap(({ id, taskId, title, state }): Value[] => {
        const hint = joined(oneLine(title), state);
        return [id, taskId].flatMap((value): Value[] => (value ? [[value, hint]] : []));
      });
    case 'tool': {
      const tools = new Set([...model.operations.values()].map((operation) => toolOf(model.rows, operation)));
      return [...tools]
        .filter((tool) => tool !== undefined)
        .sort()
        .map((tool) => [tool, '']);
    }
    case 'context': {
      // A context is known by its first message.
      const titles = new Map<string, string>();
      for (const { contextId, title } of model.operations.values())
        if (contextId && !titles.has(contextId)) titles.set(contextId, oneLine(title));
      return [...titles].reverse();
    }
    case 'conn':
      return [...new Map(model.servers.map(({ ordinal, name }) => [`${ordinal + 1}`, oneLine(name)]))];
    case 'rule':
      return [...new Map(model.findings.tallies.map(({ rule, level }) => [rule, level]))];
    case 'time':
      return [];
    default:
      return CHOICES[field].map((choice) => [choice, CHOICE_HINTS[choice] ?? '']);
  }
}

/** Completes the term at the caret to a field's name, or to one of the field's values in this capture. */
export function completionsAt(model: Model, filter: string, caret: number): Completions {
  const term = termsOf(filter).find(({ start, end }) => start <= caret && caret <= end);
  const field = term?.field;
  // A lone minus will negate the term that is typed next.
  const isBlank = !term || (!field && term.value === '-');
  const { start, end } = isBlank ? { start: caret, end: caret } : term;
  const typed = isBlank ? '' : term.value.replace(/^"/, '').toLowerCase();
  if (!field) {
    const isText = !isBlank && (term.flags !== undefined || filter[start] === '"');
    const names = isText ? [] : FIELD_NAMES.filter((name) => name.startsWith(typed));
    return { start, end, options: names.map((name) => ({ text: `${name}:`, hint: FIELD_HINTS[name] })) };
  }
  const values = valuesOf(model, field).filter(
    ([value]) => value.length <= MAX_VALUE_LENGTH && !value.includes('"'),
  );
  if (values.some(([value]) => value === term.value)) return { start, end, options: [] };
  // An id means little, so an operation, a context or a connection is also found by its name.
  const isNamed = field === 'task' || field === 'context' || field === 'conn';
  const isPrefixMatch = ([value]: Value): number => Number(value.toLowerCase().startsWith(typed));
  const options = values
    .filter(([value, hint]) => (isNamed ? `${value} ${hint}` : value).toLowerCase().includes(typed))
    .sort((a, b) => isPrefixMatch(b) - isPrefixMatch(a))
    .slice(0, MAX_OPTIONS)
    .map(([value, hint]) => ({ text: `${field}:${/\s|^\//.test(value) ? `"${value}"` : value}`, hint }));
  return { start, end, options };
}
