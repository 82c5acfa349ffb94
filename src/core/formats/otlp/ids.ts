/** The ids are the same in every export of a capture, so that a backend can recognise a span that it already has. */
export function idsFor(seed: string): { traceId: string; spanId: string } {
  const hex = [0, 1, 2].map((salt) => hash(`${salt} ${seed}`));
  return { traceId: hex[0]! + hex[1]!, spanId: hex[2]! };
}

/** 64-bit FNV-1a. `crypto.subtle` is missing from pages that are served over plain HTTP. */
function hash(text: string): string {
  let value = 0xcbf29ce484222325n;
  for (const character of text) {
    value = BigInt.asUintN(64, (value ^ BigInt(character.codePointAt(0)!)) * 0x100000001b3n);
  }
  return value.toString(16).padStart(16, '0');
}
