/** Reads a rule: its filter, in the timeline's language, and its action. */
import { EVENT_NAMES } from '../a2a/events';
import { CHOICES, matchesGlob, matchesMethod, oneOf, parseFilter } from '../model/filter/filter';
import { FilterError, termsOf, type Term } from '../model/filter/terms';
import { textTest } from '../model/filter/text-search';
import { MESSAGE_KINDS } from '../model/rows/row-index';
import { UsageError } from '../net/usage-error';
import type { InterceptRule, MessageDirection } from './api';

/** What a filter can ask of a message, as its row would show it. */
export interface MessageFacts {
  dir: MessageDirection;
  text: string;
  kind: 'request' | 'response' | 'notification' | 'event';
  method: string | undefined;
  /** For a request that holds no message, such as a GET for a card, and for its response. */
  http?: { method: string; url: string } | undefined;
  tool?: string | undefined;
  /** That of its call's card. */
  title?: string | undefined;
  taskId?: string | undefined;
  contextId?: string | undefined;
}

export interface Matcher {
  /** False if no message that goes this way can match, or none of a call about `subject`. */
  mayMatch(dir: MessageDirection, subject?: Pick<MessageFacts, 'tool'>): boolean;
  /** The source of a pattern that a matching message has, or else the request of its call. Empty if there is none. */
  sign: string;
  /** A word that a matching message itself has. Empty if there is none. */
  word: string;
  /** It matches messages that do not have the sign, and do not answer the request that has it. */
  namesTool: boolean;
  /** `names` are those of the tap's connection. */
  matches(message: MessageFacts, names: string[]): boolean;
}

const HTTP_METHOD = /^(GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS)$/i;
const ACTION = /^(?:hold|drop|cut|duplicate|delay \d{1,9}|error -?\d{1,15}|status [2-5]\d\d)$/;
const FAULTS = 'delay MILLISECONDS, error CODE, status 200 to 599, drop, cut or duplicate';

/** Throws an error whose message is for the user, unless a tap can follow this rule. */
export function checkRule(filter: string, action: string, times?: number): void {
  matcherOf(filter);
  if (!ACTION.test(action))
    throw new UsageError(`“${action}” is not an action. Use hold, or a fault: ${FAULTS}.`);
  if (times !== undefined && !(Number.isSafeInteger(times) && times > 0))
    throw new UsageError('The number of times must be a whole number, 1 or more.');
}

/** Reads `FILTER => FAULT`, which may end in `once` or `3 times`. */
export function parseFault(text: string): Omit<InterceptRule, 'id'> {
  const arrow = text.lastIndexOf('=>');
  if (arrow === -1) throw new UsageError('Write FILTER => FAULT, as in “tool:quote => delay 500”.');
  const filter = text.slice(0, arrow).trim();
  const words = text
    .slice(arrow + 2)
    .trim()
    .replaceAll(/\s+/g, ' ');
  const [, action = '', once, count] = /^(.*?)(?: (once)| (\d+) times?| always)?$/.exec(words)!;
  if (action === 'hold' || !ACTION.test(action))
    throw new UsageError(
      `“${words}” is not a fault. Use ${FAULTS}, and then “once” or “3 times” if you like.`,
    );
  const times = once ? 1 : count === undefined ? undefined : Number(count);
  checkRule(filter, action, times);
  return { filter, action: action as InterceptRule['action'], times };
}

export function matcherOf(filter: string): Matcher {
  const { texts } = parseFilter(filter);
  const holdsText = textTest(texts);
  const terms = termsOf(filter).filter(({ field }) => field);
  const tests = terms.map((term) => ({ test: testOf(term), isWanted: term.isWanted }));
  const directions = terms.filter(({ field }) => field === 'dir');
  const goes = (dir: MessageDirection): boolean =>
    directions.every((term) => (oneOf(term, CHOICES.dir) === dir) === term.isWanted);
  const ways = { in: goes('in'), out: goes('out') };
  const wanted = (name: string): string[] =>
    terms.flatMap(({ field, value, isWanted }) => (field === name && isWanted ? [value.toLowerCase()] : []));
  const [tools, methods] = [wanted('tool'), wanted('method')];
  // An agent's event has its name in no `method` member.
  const mayNameEvent = methods.some((method) => EVENT_NAMES.some((name) => matchesMethod(method, name)));
  const methodSign = mayNameEvent ? signOf(methods) : signIn('method', methods);
  const words = texts.flatMap(({ sought, isWanted }) =>
    isWanted && typeof sought === 'string' ? [sought] : [],
  );
  // A broad filter must not stop a sign-in, or the opening of a stream.
  const takesPlainHttp = terms.some(
    ({ field, value, isWanted }) => field === 'method' && isWanted && HTTP_METHOD.test(value),
  );
  return {
    mayMatch: (dir, subject) => ways[dir] && (!subject || tools.every((tool) => callsTool(subject, tool))),
    sign: tools.length > 0 ? signIn('name', tools) : methodSign || signOf(words),
    word: signOf(words),
    namesTool: tools.length > 0,
    matches(message, names) {
      if (message.http && !takesPlainHttp) return false;
      if (!tests.every(({ test, isWanted }) => test(message, names) === isWanted)) return false;
      const search = holdsText(message.text, message.http?.url.toLowerCase());
      let step = search.next();
      while (!step.done) step = search.next();
      return step.value;
    },
  };
}

/** The longest run that JSON writes as it is. A method's first part is left out, since many share it. */
const signOf = (values: string[]): string =>
  values
    .flatMap((value) => value.replace(/^\w+\/(?=\w)/, '').split(/\W/))
    .reduce((longest, word) => (word.length > longest.length ? word : longest), '');

/** Only in this member's value, since a word such as “read” is in many texts. A value on another line could be any. */
function signIn(member: string, values: string[]): string {
  const sign = signOf(values);
  return sign && String.raw`"${member}"[ \t:]*(?:[\r\n]|"(?:[^"\\]|\\.){0,200}?${sign}|"(?:[^"\\]|\\.){200})`;
}

const callsTool = ({ tool }: Pick<MessageFacts, 'tool'>, pattern: string): boolean =>
  tool !== undefined && matchesGlob(pattern, tool.toLowerCase());

function testOf(term: Term): (message: MessageFacts, names: string[]) => boolean {
  const { field, value, start, end } = term;
  const word = value.toLowerCase();
  const refusal = (why: string): FilterError =>
    new FilterError(`A rule cannot use “${field}:${value}”: ${why}`, start, end);
  switch (field) {
    case 'method':
      return ({ method, http }) =>
        method === undefined ? http?.method.toLowerCase() === word : matchesMethod(value, method);
    case 'tool':
      return (message) => callsTool(message, word);
    case 'dir': {
      const wanted = oneOf(term, CHOICES.dir);
      return ({ dir }) => dir === wanted;
    }
    case 'kind': {
      const wanted = oneOf(term, CHOICES.kind);
      if (!MESSAGE_KINDS.includes(wanted))
        throw refusal(`rules act on messages. Use one of: ${MESSAGE_KINDS.join(', ')}.`);
      return ({ kind }) => kind === wanted;
    }
    case 'task':
      if (/^op\d+(,op\d+)*$/.test(value))
        throw refusal('only this page numbers its cards. Give the task’s own id, or part of its title.');
      return ({ taskId, title }) => !!(taskId?.startsWith(value) || title?.toLowerCase().includes(word));
    case 'context':
      return ({ contextId }) => !!contextId?.startsWith(value);
    case 'conn':
      if (/^(\d\d?|c\d+)$/.test(value))
        throw refusal('only this page numbers its connections. Give part of the name or the address.');
      return (_message, names) => names.some((name) => name.toLowerCase().includes(word));
    default:
      throw refusal(
        'a tap cannot know that as a message passes. Use method, tool, kind, dir, task, context, conn or text.',
      );
  }
}
