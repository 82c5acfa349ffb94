/** A server's text must not move a cursor, retitle a window or reorder what is shown. Line endings and tabs are harmless. */
const CONTROLS = /[^\P{Cc}\n\t](?<!\r(?=\n))|\p{Bidi_Control}/gu;

/** Spells such characters as JSON does, so that none is lost and a JSON string keeps its meaning. */
export const inert = (text: string): string =>
  text.replace(CONTROLS, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);
