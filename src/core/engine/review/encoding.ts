import { GptEncoding } from 'gpt-tokenizer/GptEncoding';
import { SEPARATOR, VOCABULARY } from './vocabulary';

const { packed: PACKED, others: OTHERS } = VOCABULARY;

/** A longer text may hold much of the vocabulary. */
const MAX_SHORT_LENGTH = 200_000;
/** This many parts of the vocabulary take as long to set up as all of it does. */
const MAX_PARTS = 6;
/** A character is shifted out of the hash by the three that follow it. */
const [GRAM_LENGTH, SHIFT] = [3, 6];
const HASHES = 1 << (GRAM_LENGTH * SHIFT);

const rolled = (hash: number, code: number): number => ((hash << SHIFT) ^ code) & (HASHES - 1);

/** `isWanted` is given a token's place in `PACKED`. */
function encodingOf(isWanted: (start: number, end: number) => boolean): GptEncoding {
  const tokens: typeof OTHERS = [];
  for (let start = 0, end, other = 0; start < PACKED.length; start = end + 1) {
    end = PACKED.indexOf(SEPARATOR, start);
    if (start === end) tokens.push(OTHERS[other++]!);
    else if (isWanted(start, end)) tokens.push(PACKED.slice(start, end));
  }
  return GptEncoding.getEncodingApi('o200k_base', () => tokens);
}

/** Has only the tokens that may occur in the text. They keep their order, so any slice of it gets its true count. */
export function partialEncoding(text: string): GptEncoding {
  // This is what becomes of half a surrogate pair in UTF-8.
  const encodable = text.replace(/\p{Surrogate}/gu, '\uFFFD');
  const occurs = new Uint8Array(HASHES);
  for (let start = 0; start < encodable.length; start++)
    for (let at = start, hash = 0; at < start + GRAM_LENGTH; at++)
      occurs[(hash = rolled(hash, encodable.charCodeAt(at)))] = 1;
  return encodingOf((start, end) => {
    for (let at = start, hash = 0; at < end; at++)
      if (!occurs[(hash = rolled(hash, PACKED.charCodeAt(at)))]) return false;
    return true;
  });
}

let whole: GptEncoding | undefined;
let parts = 0;

/** An encoding that can count this text. Setting up all 200,000 tokens would take longer than checking a server. */
export function encodingFor(text: string): GptEncoding {
  if (!whole && text.length <= MAX_SHORT_LENGTH && parts++ < MAX_PARTS) return partialEncoding(text);
  return (whole ??= encodingOf(() => true));
}
