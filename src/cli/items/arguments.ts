/** Turns words such as `qty=10`, `address.city=Oslo` and `body=@notes.md` into the JSON that a schema expects. */
import { readShape } from '../../core/json-schema/shape/read-shape';
import { ANY, type Shape } from '../../core/json-schema/shape/shape';
import { type Path, pathText } from '../../core/json/path';
import { compact, membersOf } from '../../core/json/text';
import { clip } from '../../core/model/phrases';
import { requireJsonText, requireObjectText } from '../../core/net/require-json';
import { UsageError } from '../../core/net/usage-error';
import { readTextFile, readWholeFile } from '../inputs/files';
import { tell } from '../terminal';
import { type OnUnknown, type Place, placeOf, withValue } from './keys';
import { branchesOf, itemShapeOf, readingsOf, violationsOf } from './values';

/** `key=value`, or `key:=JSON` for a value that is sent as it is written. */
const PAIR = /^([^=]*?)(:?)=(.*)$/s;
const TAKES_BYTES = /^(byte|binary|base64)(,|$)/;
const MAX_COMPLAINTS = 5;

export const ANY_OBJECT = { type: 'object', additionalProperties: true };

interface Assignment {
  path: Path;
  /** The JSON texts that the value may stand for. The first is used. */
  readings: string[];
}

interface Pair extends Place {
  isJson: boolean;
  /** The value as it was typed, or the path of the file that holds it. */
  text: string;
  isFile: boolean;
}

/** JSON-LD has keys such as `@type`. */
const isWholeObject = (word: string): boolean => word.startsWith('{') || /^@(?!\w+:?=)/.test(word);

const isJsonFile = ({ isFile, text }: Pair): boolean => isFile && /\.json$/i.test(text);

/** The arguments as JSON text. Unless `isForced`, it throws if they do not fit the schema. */
export function argumentsFrom(words: string[], schema: unknown, isForced = false): string {
  if (words.filter((word) => /^([^=]*=)?@-$/.test(word)).length > 1)
    throw new UsageError('Only one value can be read from stdin.');
  const root = readShape(schema);
  const onUnknown: OnUnknown = (sentence, isAllowed) =>
    isAllowed || isForced ? tell(sentence) : refuse(sentence);
  const assignments = [
    ...words.filter(isWholeObject).flatMap((word) => membersIn(word, root, onUnknown)),
    ...assignmentsOf(
      words.filter((word) => !isWholeObject(word)).map((word) => pairOf(word, root, onUnknown)),
    ),
  ];
  const build = (): string =>
    assignments.reduce((json, { path, readings }) => withValue(json, path, readings[0]!), '{}');

  // A shape leaves out much, such as a map's values. There the validator decides whether `5` is a number or text.
  let violations = violationsOf(build(), schema);
  for (const { readings } of assignments) {
    if (violations.length === 0 || readings.length === 1) continue;
    readings.reverse();
    const instead = violationsOf(build(), schema);
    if (instead.length < violations.length) violations = instead;
    else readings.reverse();
  }
  const complaints = violations
    .slice(0, MAX_COMPLAINTS)
    .map(({ at, complaint }) => `${pathText(at.path) || 'The object of arguments'} ${clip(complaint, 300)}.`);
  if (complaints.length > 0 && !isForced) refuse([...new Set(complaints)].join(' '));
  return build();
}

function refuse(reason: string): never {
  throw new UsageError(`${reason} Nothing was sent. To send it as it is, add --force.`);
}

function membersIn(word: string, root: Shape, onUnknown: OnUnknown): Assignment[] {
  const json = word.startsWith('@')
    ? requireObjectText(readTextFile(word.slice(1)), `The arguments in ${word.slice(1)}`)
    : requireObjectText(word, 'The arguments');
  return membersOf(compact(json)).map(([key, value]) => {
    if (/^[^.[]+$/.test(key)) placeOf(key, root, onUnknown);
    return { path: [key], readings: [value] };
  });
}

function pairOf(word: string, root: Shape, onUnknown: OnUnknown): Pair {
  const [, key, colon, value = ''] = PAIR.exec(word) ?? [];
  if (key === undefined)
    throw new UsageError(
      `“${clip(word, 100)}” is not key=value. Put a value that has spaces in quotes: key='two words'.`,
    );
  const place = placeOf(key, root, onUnknown);
  return { ...place, isJson: colon === ':', text: value.replace(/^@/, ''), isFile: /^@(?!@)/.test(value) };
}

/** A key that is repeated, or that takes a list and is given something else, gives the items of a list. */
function assignmentsOf(pairs: Pair[]): Assignment[] {
  const keys = pairs.map(({ path }) => pathText(path));
  const counts = new Map<string, number>();
  return pairs.flatMap((pair, index): Assignment[] => {
    const { path, shape, isJson } = pair;
    const key = keys[index]!;
    const isRepeated = keys.indexOf(key) !== keys.lastIndexOf(key);
    const items =
      itemShapeOf(shape) ?? (isRepeated && shape.kind === 'json' && !shape.empty ? ANY : undefined);
    if (isRepeated && !items) throw new UsageError(`${key} is given twice, but takes one value.`);
    const text = textOf(pair, items ?? shape);
    const read = (as: Shape): string[] => readingsIn(pair, text, as);
    const takesOnlyLists = branchesOf(shape).every((branch) => itemShapeOf(branch));
    const isList =
      isJson ||
      (isJsonFile(pair) ? !/^\s*\{/.test(text) : /^\s*\[/.test(text)) ||
      (text === 'null' && shape.nullable);
    if (!items || (!isRepeated && (isList || !takesOnlyLists))) return [{ path, readings: read(shape) }];
    const position = counts.get(key) ?? 0;
    counts.set(key, position + 1);
    const item = { path: [...path, position], readings: read(items) };
    return position === 0 ? [{ path, readings: ['[]'] }, item] : [item];
  });
}

function textOf({ text, isFile, isJson }: Pair, shape: Shape): string {
  if (!isFile) return text;
  try {
    const takesBytes = !isJson && shape.kind === 'string' && TAKES_BYTES.test(shape.hint);
    return takesBytes ? readWholeFile(text, (bytes) => bytes.toString('base64')) : readTextFile(text);
  } catch (error) {
    const { message } = error as UsageError;
    throw new UsageError(
      message.includes('no such file') ? `${message} For text that starts with @, write @@.` : message,
    );
  }
}

function readingsIn(pair: Pair, text: string, shape: Shape): string[] {
  const { path, isJson, isFile } = pair;
  const subject = `The value of ${pathText(path)}${isFile ? ` in ${pair.text}` : ''}`;
  // A broken JSON file must not pass for text.
  if (isJson || (isJsonFile(pair) && shape.kind !== 'string'))
    return [compact(requireJsonText(text, subject))];
  return readingsOf(isFile && shape.kind === 'choice' ? text.trim() : text, shape, subject);
}
