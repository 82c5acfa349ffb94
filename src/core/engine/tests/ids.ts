/** Tells an id that a server makes anew each time from a value that has changed. In doubt, it has changed. */
import { looksRandom, mixesDigitsIn } from '../../capture/masking/rules/looks-random';
import { namesId, namesThing, namesValue, nounIn, type Purpose } from './names';

/** The ids of these things last, unless the call has just made one. */
const CATALOGUED = /(?:^| )(?:sku|product|item|part|model)s?(?: |$)/;
/** Where a result only refers to one of these, a change of its id is the only sign that it is another one. */
const PARTY =
  /(?:^| )(?:customer|user|owner|author|assignee|recipient|payee|account|tenant|org|organi[sz]ation|team|project|workspace|warehouse|supplier|vendor|plan|category)(?: \w*id)?$/;
const PER_REQUEST = /^(?:request|trace|span|correlation)$/;
const ABBREVIATION = /^(?:ord|inv|tkt|txn|tx|req|rsv|bk|conf|pay|sess|msg)$/;

const UUID = /^(?:[\w-]*[_-])?[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i;
const HASH = /^(?:0x)?(?:[\da-f]{40}|[\da-f]{64})$/i;
const CURRENCY = Intl.supportedValuesOf('currency').join('|');
/** Such as `250ml` and `EUR120`. */
const QUANTITY = new RegExp(
  `^(?:\\d+(?:${CURRENCY}|[kmc]?[glm]|[kmg]b|pcs|k|x)|(?:${CURRENCY})-?\\d+)$`,
  'i',
);
/** Random text of this length is no word, code or name. */
const LONG = 16;
const SHORT = 6;
/** From this length on, what is not made of words is random. */
const MEDIUM = 8;
const WORD = /[A-Za-z][a-z]{2,}|[A-Z]{3,}(?![a-z])/g;
const UNSPEAKABLE = /^[^aeiouy]+$|[^aeiouy]{4}|q(?!u)|[jxz][^aeiouyt]/i;
/** The least share of noise in one random id. Two together need less, since chance evens out. */
const NOISE = { one: 0.4, two: 0.35 };

/** Where a token stands. */
export interface Place {
  /** Its key or the word before it, as `wordsOf` writes it. */
  name: string;
  /** That of the call whose request or result it is in. */
  purpose: Purpose;
}

/** `ord_` and `7f3a9c`. */
function split(token: string): [prefix: string, body: string] {
  const prefix = /^(?:[A-Za-z]{1,12}[_-]){1,3}/.exec(token)?.[0] ?? '';
  return [prefix, token.slice(prefix.length)];
}

/** Such as `17`, `ord-7308` and `INV-2027-0042`. */
export function isCounter(token: string): boolean {
  const [prefix, body] = split(token);
  return (prefix ? /^\d{1,12}(?:-\d{1,12})?$/ : /^\d{1,12}$/).test(body);
}

/** Whether a name is that of the very thing which the call has made, and not of something that it refers to. */
function namesNew({ name, purpose: { effect, nouns } }: Place): boolean {
  const noun = nounIn(name);
  if (effect === 'creates') return noun === '' || namesThing(noun) || nouns.includes(noun);
  return namesId(name) && (effect === 'reads' ? PER_REQUEST.test(noun) : namesThing(noun));
}

/** Whether a prefix says that it is the id of something which the call may have made. */
function prefixesNew(prefix: string, { effect, nouns }: Purpose): boolean {
  const word = prefix.toLowerCase().split(/[_-]/)[0]!;
  if (effect === 'reads') return false;
  return ABBREVIATION.test(word) || namesThing(word) || (effect === 'creates' && nouns.includes(word));
}

function namesLasting(place: Place): boolean {
  const { name, purpose } = place;
  // These are the lines of a new order.
  if (name === 'items id' && purpose.effect === 'creates') return false;
  return (CATALOGUED.test(name) || PARTY.test(name)) && !(namesNew(place) && namesId(name));
}

const mayBeIssued = (token: string, place: Place): boolean =>
  !(token.includes(':') || namesValue(place.name) || namesLasting(place) || QUANTITY.test(token));

const isSpeakable = (word: string): boolean => !UNSPEAKABLE.test(word.replace(/[cgst]h|ck|ng/g, 'k'));

/** How much of a text belongs to no word: little of `iPhone15Pro`, and most of `V1StGXR8_Z`. A number counts once. */
const noiseIn = (text: string): number =>
  text
    .replace(WORD, (word) => (isSpeakable(word) ? '' : word))
    .replace(/\d+/g, '0')
    .replace(/[ _-]/g, '').length / text.replaceAll(' ', '').length;

/** Whether texts are like short nanoids, in which a dash is one more letter and by chance there may be no digit. */
function areNoise(texts: string[], least: number): boolean {
  const all = texts.join(' ');
  // Capitals alone make a catalog's code, and small letters with dashes a name.
  const isMixed = /[a-z]/.test(all) && (/[A-Z]/.test(all) || (!/[_-]/.test(all) && /\d/.test(all)));
  return isMixed && texts.every(({ length }) => length >= MEDIUM) && noiseIn(all) >= least;
}

/** Whether an id is to be expected here: after `id` or `Order`, or in `Saved as …`. */
const expectsId = (place: Place): boolean =>
  namesId(place.name) ||
  namesThing(place.name) ||
  (place.purpose.effect === 'creates' && (place.name === 'as' || namesNew(place)));

/** From one sample. */
export function looksIssued(token: string, place: Place): boolean {
  const { name, purpose } = place;
  if (!mayBeIssued(token, place)) return false;
  if (UUID.test(token)) return true;
  const [prefix, body] = split(token);
  const isNamed = namesId(name) || namesThing(name);
  if (HASH.test(token)) return isNamed;
  if (looksRandom(token, LONG) || (isNamed && /^1\d{12}(?:$|[_-])/.test(body))) return true;
  const isNew = (isNamed && namesNew(place)) || prefixesNew(prefix, purpose);
  // A bare number after a noun is as likely a quantity, and so is one of `tokens`.
  if (isCounter(token)) return isNew && (prefix !== '' || (namesId(name) && !/(?<!id)s$/.test(name)));
  if (expectsId(place) && /[A-Z]/.test(token) && areNoise([token], NOISE.one)) return true;
  if (!mixesDigitsIn(body, SHORT)) return isNew && looksRandom(token, SHORT);
  // Capitals and digits are how catalogs write their codes.
  if (!/[a-z]/.test(token)) return isNew;
  return isNamed || isNew || (prefix !== '' && looksRandom(body, SHORT + 2));
}

/** Two random texts agree in few places, unlike two versions of a name. */
function areUnrelated(a: string, b: string): boolean {
  const same = Array.from(a).filter((character, index) => character === b[index]).length;
  return a.length >= LONG || same <= a.length / 2;
}

/** Two draws of one random id have the same length, and nothing else in common but a prefix. */
function areDrawnAlike(before: string, after: string, place: Place): boolean {
  if (before.length !== after.length || ![before, after].every((token) => mayBeIssued(token, place)))
    return false;
  const prefix = /^[A-Za-z]{1,12}[_-]/.exec(before)?.[0] ?? '';
  const start = after.startsWith(prefix) ? prefix.length : 0;
  const [a, b] = [before.slice(start), after.slice(start)];
  const isExpected = expectsId(place) || (start > 0 && prefixesNew(prefix, place.purpose));
  return isExpected && a.length < LONG && areUnrelated(a, b) && areNoise([a, b], NOISE.two);
}

/** Such as `undefined` or `rejected`, where the other run had an id. */
const isWordFor = (word: string, id: string): boolean =>
  /^[A-Z]?[a-z]{4,}$/.test(word) &&
  isSpeakable(word) &&
  (word.length !== id.length || (word.length >= MEDIUM && /.[A-Z]/.test(id)));

export function areIssued(before: string, after: string, place: Place): boolean {
  if (isWordFor(before, after) || isWordFor(after, before)) return false;
  if (areDrawnAlike(before, after, place)) return true;
  // By chance, a short random id may have no digit or no letter, so one of the two is enough.
  if (!looksIssued(before, place) && !looksIssued(after, place)) return false;
  if (UUID.test(before) || UUID.test(after))
    return UUID.test(before) && UUID.test(after) && before.slice(0, -36) === after.slice(0, -36);
  const [[prefix, a], [otherPrefix, b]] = [split(before), split(after)];
  if (isCounter(before) && isCounter(after)) return prefix === otherPrefix;
  if (Math.abs(before.length - after.length) > 3) return false;
  if (before.length >= LONG || (namesId(place.name) && namesNew(place) && !isCounter(before))) return true;
  if (prefix === otherPrefix) return areUnrelated(a, b) || /^1\d{12}/.test(a);
  // What seems a prefix may be random too, as in `BtXV-rb7TU`.
  return before.length === after.length && [before, after].every((token) => looksRandom(token, SHORT));
}
