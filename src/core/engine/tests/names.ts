/** What a key, the word before a value, or a tool's name says about a value. Names are as `wordsOf` writes them. */
const lastWord = (list: string): RegExp => new RegExp(`(?:^| )(?:${list})s?$`);
const oneOf = (list: string): RegExp => new RegExp(`^(?:${list})s?$`);

const VALUE = lastWord(
  'sku|price|cost|fee|total|subtotal|amount|balance|revenue|count|qty|quantity|stock|size|address|wallet|iban|isbn|asin|ean|upc|gtin|version|hash|checksum|digest|sha\\d*|md5|commit',
);
/** What a call commonly makes. */
const THINGS =
  'order|hold|job|task|ticket|session|request|run|booking|reservation|confirmation|invoice|quote|cart|trace|payment|transaction|shipment|tracking|receipt|refund';
const [THING, IS_THING] = [lastWord(THINGS), oneOf(THINGS)];
const ID = new RegExp(
  `(?:^| )(?:id|uuid|guid|handle|token|cursor|nonce|ref|reference)s?$|(?<=${THINGS}) (?:number|no)$|(?<=confirmation|booking) code$`,
);
/** What comes before `id` at the top of a result, or of a request. */
const UNSPECIFIC = oneOf('|text|content|data|result|argument|with|created|placed');
const STAMP =
  /(?:^| )(?:timestamp|(?:created|updated|modified|started|finished|completed|generated|issued)(?: at| on| time)?)$/;
const MEASURE =
  /(?:^| )(?:(?:elapsed(?: time)?|took|latency|uptime|(?:execution|query) time)(?: ms| s| seconds)?|duration ms|(?:processing|response) time (?:ms|s|seconds))$/;

const CREATING = oneOf(
  'create|add|new|open|start|begin|place|hold|reserve|book|submit|register|insert|upload|schedule|enqueue|checkout|buy|purchase|pay|send|post|save|make|generate',
);
const READING = oneOf('get|list|find|search|read|fetch|lookup|query|show|describe|check|status');
/** In a tool's name, these say nothing of what it acts on. */
const FILLER = oneOf('detail|info|update|edit|delete|remove|cancel|complete|close');

/** `orderId` and `order_id` are both "order id". */
export const wordsOf = (name: string): string =>
  name
    .slice(-80)
    .replace(/([a-z\d])([A-Z])/g, '$1 $2')
    .replace(/[\W_]+/g, ' ')
    .trim()
    .toLowerCase();

/** The name of what follows a token in prose: "order id" after `Order #`. */
export function nameAfter(name: string, token: string): string {
  if (!/^[a-z#]/i.test(token) || /^(?:is|of|was)$/.test(token)) return name;
  const word = token === '#' ? 'id' : token;
  if (token === '#' && namesId(name)) return name;
  return wordsOf(/^(?:id|at|number|no|code)$/i.test(word) ? `${name} ${word}` : word);
}

/** What has such a name always counts, whatever it looks like. */
export const namesValue = (name: string): boolean => VALUE.test(name);
export const namesId = (name: string): boolean => ID.test(name);
/** In prose, an id follows the name of what it stands for. */
export const namesThing = (name: string): boolean => THING.test(name);
export const namesStamp = (name: string): boolean => STAMP.test(name);
/** How long the server took. */
export const namesMeasure = (name: string): boolean => MEASURE.test(name);

const singular = (word: string): string => word.replace(/ies$/, 'y').replace(/(?<!s)s$/, '');

/** "order" for "orders id", and "" where the name does not say whose id it is. */
export function nounIn(name: string): string {
  const word = name.replace(ID, '').split(' ').at(-1)!;
  return UNSPECIFIC.test(word) ? '' : singular(word);
}

/** What a call does, as far as its name and hints tell. */
export interface Purpose {
  effect: 'creates' | 'reads' | 'unknown';
  /** What it acts on. The last is the main one, as in `create_purchase_order`. */
  nouns: string[];
}

export function purposeOf(tool: string, isReadOnly = false): Purpose {
  const words = wordsOf(tool)
    .replace(/ (?:to|for|by|from|in|on|with) .*/, '')
    .split(' ');
  const isVerb = (word: string): boolean => CREATING.test(word) || READING.test(word) || FILLER.test(word);
  const verb = words.find(isVerb) ?? '';
  const isReading = isReadOnly || READING.test(verb) || words.at(-1) === 'status';
  return {
    effect: isReading ? 'reads' : words.some((word) => CREATING.test(word)) ? 'creates' : 'unknown',
    nouns: words
      .filter(
        (word) =>
          word && (IS_THING.test(word) || (word !== verb && !FILLER.test(word) && !READING.test(word))),
      )
      .map(singular),
  };
}
