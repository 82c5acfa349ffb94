/** Tells an id that a server makes anew each time from a value that has changed. In doubt, it has changed. */
import { looksRandom, mixesDigitsIn } from '../../capture/masking/rules/looks-random';

const words = (list: string): RegExp => new RegExp(`(?:^| )(?:${list})s?(?: |$)`);
const lastWord = (list: string): RegExp => new RegExp(`(?:^| )(?:${list})s?$`);

/** What is under these names always counts, whatever it looks like. */
const VALUE = lastWord(
  'sku|price|cost|total|subtotal|amount|balance|count|qty|quantity|stock|size|isbn|asin|ean|upc|gtin|version|hash|checksum|digest|sha\\d*|md5|commit',
);
/** The ids of these things last, unless the call has just made one. */
const LASTING = words('product|item|part|model');
const ID = lastWord('id|uuid|guid|handle|token|cursor|nonce|ref|reference');
/** In prose, an id follows the name of what it stands for. */
const THING = lastWord(
  'order|hold|job|task|ticket|session|request|run|booking|reservation|confirmation|invoice|quote|cart|trace',
);
/** What comes before `id` at the top of a result. */
const UNSPECIFIC = /^(?:|text|content|data|result|with)$/;
const CREATING = words(
  'create|add|new|open|start|begin|place|hold|reserve|book|submit|register|insert|upload|schedule|enqueue',
);
const STAMP =
  /(?:^| )(?:timestamp|(?:created|updated|modified|started|finished|completed|generated|issued)(?: at| on| time)?)$/;
const MEASURED = words('elapsed|took|latency|uptime|duration ms|(?:execution|processing|response) time');

const UUID = /^(?:[\w-]*[_-])?[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i;
const HASH = /^(?:[\da-f]{40}|[\da-f]{64})$/i;
/** Random text of this length is no word, code or name. */
const LONG = 16;
const SHORT = 6;

/** `orderId` and `order_id` are both "order id". */
export const wordsOf = (name: string): string =>
  name
    .slice(-80)
    .replace(/([a-z\d])([A-Z])/g, '$1 $2')
    .replace(/[\W_]+/g, ' ')
    .trim()
    .toLowerCase();

export const namesValue = (name: string): boolean => VALUE.test(name);
export const namesId = (name: string): boolean => ID.test(name);
export const namesStamp = (name: string): boolean => STAMP.test(name);
export const namesMeasure = (name: string): boolean => MEASURED.test(name);

/** The words of a tool's name, if that says that it makes something, which then gets an id. */
export function createdBy(tool = ''): string[] {
  const name = wordsOf(tool);
  return CREATING.test(name) ? name.split(' ') : [];
}

export interface IdContext {
  /** Its key or the word before it, as `wordsOf` writes it. */
  name: string;
  /** From `createdBy`. */
  created: string[];
}

/** `ord_` and `7f3a9c`. */
function split(token: string): [prefix: string, body: string] {
  const prefix = /^(?:[A-Za-z]{1,12}[_-]){1,3}/.exec(token)?.[0] ?? '';
  return [prefix, token.slice(prefix.length)];
}

/** Whether a name is that of the very thing which the call has made, and not of something that it refers to. */
function namesNew({ name, created }: IdContext): boolean {
  const noun = name.replace(ID, '').split(' ').at(-1)!;
  return created.length > 0 && (UNSPECIFIC.test(noun) || THING.test(noun) || created.includes(noun));
}

/** From one sample. */
export function looksIssued(token: string, context: IdContext): boolean {
  const { name } = context;
  const isNew = namesNew(context);
  if (token.includes(':') || name.includes('sku') || (LASTING.test(name) && !(isNew && ID.test(name))))
    return false;
  if (UUID.test(token)) return true;
  const [prefix, body] = split(token);
  const isNamed = ID.test(name) || THING.test(name);
  if (HASH.test(token)) return isNamed;
  if (looksRandom(token, LONG) || (isNamed && /^1\d{12}(?:$|[_-])/.test(body))) return true;
  // A counter. A bare number after a noun is as likely a quantity.
  if (/^\d+$/.test(body)) return isNew && (prefix ? isNamed : ID.test(name));
  if (!mixesDigitsIn(body, SHORT)) return false;
  // Capitals and digits are how catalogs write their codes.
  if (!/[a-z]/.test(token)) return isNew && isNamed;
  return isNamed || (prefix !== '' && looksRandom(body, SHORT + 2));
}

/** Two random texts agree in few places, unlike two versions of a name. */
function areUnrelated(a: string, b: string): boolean {
  const same = Array.from(a).filter((character, index) => character === b[index]).length;
  return a.length >= LONG || same <= a.length / 2;
}

export const isCounter = (token: string): boolean => /^\d{1,12}$/.test(split(token)[1]);

export function areIssued(before: string, after: string, context: IdContext): boolean {
  // By chance, a short random id may have no digit or no letter, so one of the two is enough.
  if (!looksIssued(before, context) && !looksIssued(after, context)) return false;
  if (UUID.test(before) || UUID.test(after))
    return UUID.test(before) && UUID.test(after) && before.slice(0, -36) === after.slice(0, -36);
  const [[prefix, a], [otherPrefix, b]] = [split(before), split(after)];
  if (isCounter(before) && isCounter(after)) return prefix === otherPrefix;
  if (Math.abs(before.length - after.length) > 2) return false;
  if (before.length >= LONG) return true;
  return prefix === otherPrefix && (areUnrelated(a, b) || /^1\d{12}/.test(a));
}
