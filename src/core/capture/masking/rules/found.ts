/** A secret, and where it starts in the text that was searched. */
export interface Found {
  start: number;
  value: string;
  /** The key, header or parameter that it stands under, or what it looks like. */
  name: string;
  /** Whether it is a JSON number, which only another number can replace. */
  isNumber?: boolean;
  /** If it matched a known secret in some spelling, such as URL-encoded, that secret. */
  spelled?: string;
}

/** Leaves a scheme such as `Bearer` out of the secret, so that a reader still sees what kind of credential it was. */
export function withoutScheme(start: number, value: string, name: string): Found {
  const scheme = /^(?:Bearer|Basic|Token|Bot|Api-?Key|Digest|Negotiate|NTLM|DPoP) +/i.exec(value)?.[0] ?? '';
  return { start: start + scheme.length, value: value.slice(scheme.length), name };
}

export const endOf = ({ start, value }: Found): number => start + value.length;

/** Sorts the secrets, and joins any two that overlap so that no part of either is left. */
export function withoutOverlaps(text: string, candidates: Found[]): Found[] {
  const merged: Found[] = [];
  let end = 0;
  for (const found of candidates.sort((a, b) => a.start - b.start || b.value.length - a.value.length)) {
    const last = merged.at(-1);
    if (!last || found.start >= end) merged.push(found);
    else if (endOf(found) > end)
      merged[merged.length - 1] = { ...last, value: text.slice(last.start, endOf(found)) };
    end = Math.max(end, endOf(found));
  }
  return merged;
}

/** Replaces each secret in a text. They must be in order, and not overlap. */
export function replaced<T extends Found>(text: string, secrets: T[], by: (secret: T) => string): string {
  let [result, end] = ['', 0];
  for (const secret of secrets) {
    result += text.slice(end, secret.start) + by(secret);
    end = endOf(secret);
  }
  return result + text.slice(end);
}
