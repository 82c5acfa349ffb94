/** Captures the last JSON key in a text. */
const LAST_KEY = /"([^"\\]+)\\*"\s*:(?!.*"\s*:)/s;
/** An object that has ended, with no other inside it. */
const FLAT_OBJECT = /\{[^{}]*\}/g;
const KEY_REACH = 2048;

/** The JSON key whose value holds this place in a text. */
export function keyAbove(text: string, index: number): string | undefined {
  let open = text.slice(Math.max(index - KEY_REACH, 0), index);
  while (open.search(FLAT_OBJECT) !== -1) open = open.replace(FLAT_OBJECT, '');
  return LAST_KEY.exec(open)?.[1];
}
