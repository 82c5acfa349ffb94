import { unescaped } from './patterns';

/** Words and names change between letters and digits, or to a capital, much less often than random text does. */
export function looksRandom(value: string, minLength: number): boolean {
  const sample = unescaped(value.slice(0, 100));
  if (value.length < minLength || /[^\w+/=.~%\\:|!-]/.test(sample)) return false;
  const changes = sample.match(/[A-Za-z](?=\d)|\d(?=[A-Za-z])|[a-z](?=[A-Z](?![a-z]{2}))/g)?.length ?? 0;
  return changes >= Math.max(3, sample.length / 8);
}

export const mixesDigitsIn = (text: string, minLength: number): boolean =>
  text.length >= minLength && /^[\w+/=.~-]+$/.test(text) && /\d/.test(text) && /[a-z]/i.test(text);
