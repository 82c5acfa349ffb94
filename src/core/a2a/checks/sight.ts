/** What a source could not see, and what masking has hidden. */

export const MISSING_EVENTS = 'The file may lack some of the messages.';
export const MISSING_HEADERS = 'The file does not hold the request’s headers.';

/** A stand-in is padded in a body and not in a header or an address. Without the padding, the two compare. */
export const unpadded = (text: string): string => text.replace(/(MASKED-\d+)\*+/g, '$1');
