import type { Found } from './rules/found';
import { matching } from './rules/patterns';

/** What takes a secret's place. It is a number in order of appearance, so nothing can be worked out from it. */
export const STAND_IN = /MASKED-(\d{1,9})/g;

/** Only a number can stand for a JSON number. Nobody writes zero this way. */
export const NUMBER_STAND_IN = '-0e0';

/** For a secret that has no room for a number, or has not ended yet. */
export const UNNUMBERED = '~#~';

/** A snippet has this in place of a secret in its address or its headers. */
export const REDACTED = 'REDACTED';

/** Whether a body or a message has been masked whole. */
// oxlint-disable-next-line no-control-regex -- the zeros
export const isBlanked = (text: string): boolean => /^[^]{0,20}\0{16,}(?:\n|$)/.test(text);

export const ONLY_ZEROS = 'Only zeros were kept of it, since it could not be searched for secrets';

/** The stand-ins that cannot be mistaken for anything else. */
export const DISTINCT = matching(
  /MASKED(?<!UNMASKED)-(?:\w{1,64}-)?\d{1,9}/, // MASKED-1, MASKED-access_token-1
  /~#\d{0,9}~/, // ~#1~
  /-0e0(?<=[\s:,[]-0e0)(?![\w.-])/,
  /\*(?<![\w*]\*)(?=[\d*]{5})\d{1,3}\*\*\*+(?![\w*])/, // *1****, as version 0.1 wrote it
);
const ONLY_STAND_IN = /^(?:MASKED-(?:\w+-)?\d+|~#\d*~|\*+\d+|\*)\**$/;

export const isStandIn = (value: string): boolean => ONLY_STAND_IN.test(value);

export const holdsStandIn = (text: string): boolean => text.search(STAND_IN) !== -1;

/** Whether a text is masked, wholly or in part. */
export const isMasked = (text = ''): boolean => DISTINCT.test(text) || isStandIn(text);

/** Whether JSON has a stand-in without a number, which is the same whatever secret it stands for. */
export const holdsUnnumbered = (json: string): boolean =>
  json.includes(UNNUMBERED) || /[\s:,[]-0e0\b/.test(json);

export const standInFor = (number: number): string => `MASKED-${number}`;

/** In a body a stand-in is padded or shortened to its secret's length. This gives the form that headers and URLs have. */
export const unpadded = (text: string): string =>
  text.replace(
    /(?:MASKED-(\d+)|~#(\d+)~)\**/g,
    (_, long?: string, short?: string) => `MASKED-${long ?? short}`,
  );

/** Each capture numbers its stand-ins anew, so two captures agree only without the numbers. */
export const withoutNumbers = (text: string): string => text.replace(/(?:MASKED-\d+|~#\d*~)\**/g, 'MASKED');

/** The numbers that the stand-ins in a text have taken. */
export const numbersIn = (text: string): number[] =>
  text.includes('MASKED-') || text.includes('~#')
    ? Array.from(text.matchAll(/(?:MASKED-|~#(?=\d+~))(\d{1,9})/g), ([, number]) => Number(number))
    : [];

/** Whether a secret is so short that only `*`, `**` or `0` fits in its place, which an ordinary value could be too. */
export const isTooShortToMark = ({ value, isNumber }: Found): boolean =>
  value.length < (isNumber ? NUMBER_STAND_IN : UNNUMBERED).length;

/** Pads or shortens a stand-in to its secret's length, so that every frame of a body keeps its offset and its size. */
export function fitted(standIn: string, length: number): string {
  if (standIn.length === length) return standIn;
  const forms =
    standIn === NUMBER_STAND_IN ? [standIn, '0'] : [standIn, standIn.replace(STAND_IN, '~#$1~'), UNNUMBERED];
  const form = forms.find(({ length: needed }) => needed <= length) ?? '';
  return form.padEnd(length, standIn === NUMBER_STAND_IN ? ' ' : '*');
}
