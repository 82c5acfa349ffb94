/** Steps over the pieces of JSON text without building them. Each takes an offset, and returns a later one or -1. */

const [SPACE, QUOTE, BACKSLASH] = [0x20, 0x22, 0x5c];
const [OPEN_BRACKET, CLOSE_BRACKET, OPEN_BRACE, CLOSE_BRACE] = [0x5b, 0x5d, 0x7b, 0x7d];
/** It stops after a thousand escapes, since a pattern's stack grows with each. */
// oxlint-disable-next-line no-control-regex -- JSON forbids them in a string
const STRING_RUN = /[^"\\\0-\x1f]*(?:\\(?:["\\/bfnrt]|u[\da-fA-F]{4})[^"\\\0-\x1f]*){0,1000}/y;
/** A pattern is quicker than a loop, but slower to start. */
const SHORT_STRING = 24;
const SCALAR_END = /[\s,:\]}]|$/g;

export function skipSpace(text: string, start: number): number {
  for (let at = start; ; at++) {
    const code = text.charCodeAt(at);
    if (code !== SPACE && code !== 0x0a && code !== 0x0d && code !== 0x09) return at;
  }
}

/** From a string's opening quote. Returns -1 unless it is a valid string. */
export function endOfString(text: string, start: number): number {
  for (let at = start + 1; at < text.length;) {
    const code = text.charCodeAt(at);
    if (code === QUOTE) return at + 1;
    if (code >= SPACE && code !== BACKSLASH && at - start < SHORT_STRING) at++;
    else {
      STRING_RUN.lastIndex = at;
      STRING_RUN.test(text);
      if (STRING_RUN.lastIndex === at) return -1;
      at = STRING_RUN.lastIndex;
    }
  }
  return -1;
}

/** From a token's first character. It never fails: a broken string runs to its closing quote, or to its line's end. */
export function endOfToken(text: string, start: number): number {
  const first = text.charAt(start);
  if (first !== '"') return '{}[],:'.includes(first) ? start + 1 : endOfValue(text, start);
  for (let at = start + 1; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === QUOTE) return at + 1;
    if (code === 0x0a) return at;
    if (code === BACKSLASH) at++;
  }
  return text.length;
}

/** From a value's first character. It counts a container's brackets, and does not check what is between them. */
export function endOfValue(text: string, start: number): number {
  if (!'{["'.includes(text.charAt(start))) {
    SCALAR_END.lastIndex = start + 1;
    return SCALAR_END.exec(text)!.index;
  }
  for (let at = start, depth = 0; at >= 0 && at < text.length;) {
    const code = text.charCodeAt(at);
    at = code === QUOTE ? endOfString(text, at) : at + 1;
    if (code === OPEN_BRACE || code === OPEN_BRACKET) depth++;
    else if (code === CLOSE_BRACE || code === CLOSE_BRACKET) depth--;
    if (depth === 0) return at;
  }
  return -1;
}
