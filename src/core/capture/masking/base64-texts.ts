/** A shorter run holds no name with a value. */
const MIN_LENGTH = 16;
/** Of a run, this much tells a text from an image. */
const SAMPLE_LENGTH = 96;

const IS_DIGIT = new Uint8Array(128);
for (const digit of 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/')
  IS_DIGIT[digit.charCodeAt(0)] = 1;
const REST_OF_RUN = /[A-Za-z\d+/]*/y;
// oxlint-disable-next-line no-control-regex -- Control characters are what a text lacks.
const BINARY = /[\0-\x08\x0e-\x1a\x1c-\x1f\x7f]|[^\x80-\xff][\x80-\xbf]|[\xc0-\xff][^\x80-\xbf]/;

export interface Base64Text {
  start: number;
  /** One character for each byte. */
  decoded: string;
}

/** The runs of base64 that hold text. */
export function* textsInBase64(text: string): Generator<Base64Text> {
  for (let probe = MIN_LENGTH - 1; probe < text.length;) {
    let start = probe + 1;
    while (IS_DIGIT[text.charCodeAt(start - 1)]) start--;
    if (probe + 1 - start < MIN_LENGTH) {
      probe = start + MIN_LENGTH - 1;
      continue;
    }
    REST_OF_RUN.lastIndex = probe;
    REST_OF_RUN.test(text);
    const end = REST_OF_RUN.lastIndex;
    probe = end + MIN_LENGTH;
    const run = text.slice(start, (end - start) % 4 === 1 ? end - 1 : end);
    if (!BINARY.test(atob(run.slice(0, SAMPLE_LENGTH)))) yield { start, decoded: atob(run) };
  }
}
