/** What takes a secret's place. It is a number in order of appearance, so nothing can be worked out from it. */
export const STAND_IN = /MASKED-(\d{1,9})/g;

const ONLY_STAND_IN = /^(MASKED-\d+\**|\*+\d*\**)$/;

export const isStandIn = (value: string): boolean => ONLY_STAND_IN.test(value);

export const holdsStandIn = (text: string): boolean => text.search(STAND_IN) !== -1;

/** Wholly or in part. */
export const isMasked = (text = ''): boolean => holdsStandIn(text) || isStandIn(text);

export const standInFor = (number: number): string => `MASKED-${number}`;

/** In a body it takes exactly the secret's room, so that every frame keeps its place and its size. */
export function fitted(standIn: string, length: number): string {
  const short = standIn.replace('MASKED-', '*');
  return ([standIn, short].find((form) => form.length <= length) ?? '').padEnd(length, '*');
}
