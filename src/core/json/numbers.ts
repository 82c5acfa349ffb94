const NUMBER = /^(-?)(0|[1-9]\d*)(?:\.(\d+))?(?:[eE]([+-]?\d+))?$/;

/** Whether a text is spelled as a JSON number. `007` is not, and is more likely a code. */
export const isNumberText = (text: string): boolean => NUMBER.test(text);

/** As sign × 0.digits × 10^exponent, with no zero at either end of the digits. */
function decimalOf(text: string): { sign: number; digits: string; exponent: bigint } {
  const [, minus, whole, fraction = '', power = '0'] = NUMBER.exec(text)!;
  const all = whole + fraction;
  const first = all.search(/[1-9]/);
  if (first < 0) return { sign: 0, digits: '', exponent: 0n };
  let end = all.length;
  while (all[end - 1] === '0') end--;
  return {
    sign: minus ? -1 : 1,
    digits: all.slice(first, end),
    exponent: BigInt(power) + BigInt(whole!.length - first),
  };
}

/** One spelling for all the ways to write a JSON number, such as 10, 10.0 and 1e1. No digit is lost. */
export function numberKey(text: string): string {
  const { sign, digits, exponent } = decimalOf(text);
  return sign === 0 ? '0' : `${sign < 0 ? '-' : ''}0.${digits}e${exponent}`;
}

const order = <T>(a: T, b: T): number => Number(a > b) - Number(a < b);

/** Compares the texts of two JSON numbers exactly, however many digits they have. */
export function compareNumbers(a: string, b: string): number {
  if (a === b) return 0;
  const rounded = order(Number(a), Number(b));
  if (rounded !== 0) return rounded;
  const [x, y] = [decimalOf(a), decimalOf(b)];
  if (x.sign !== y.sign) return order(x.sign, y.sign);
  return x.sign * (order(x.exponent, y.exponent) || order(x.digits, y.digits)) || 0;
}
