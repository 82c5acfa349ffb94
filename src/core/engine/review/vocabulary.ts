/** The build puts this module's values in its place, since the library's 200,000 literals are slow to load. */
import TOKENS from 'gpt-tokenizer/bpeRanks/o200k_base';

export const SEPARATOR = '~';

const fits = (token: unknown): token is string => typeof token === 'string' && !token.includes(SEPARATOR);

/** One object, since the bundler would copy a lone string to the places that use it. */
export const VOCABULARY = {
  /** The tokens in order, each followed by the separator. An empty one stands for the next of `others`. */
  packed: TOKENS.map((token) => (fits(token) ? token : '') + SEPARATOR).join(''),
  others: TOKENS.filter((token) => !fits(token)),
};
