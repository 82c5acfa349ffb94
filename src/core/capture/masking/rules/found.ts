/** A secret, and where it starts in the text that was searched. */
export interface Found {
  start: number;
  value: string;
  /** The key, header or parameter that it stands under, or what it looks like. */
  name: string;
  /** A JSON number, in whose place only a number can stand. */
  isNumber?: boolean;
  /** The known value, where this is another spelling of it. */
  spelled?: string;
}

/** A scheme stays, so that a reader knows what kind of credential it was. */
export function withoutScheme(start: number, value: string, name: string): Found {
  const scheme = /^(?:Bearer|Basic|Token|Bot|Api-?Key|Digest|Negotiate|NTLM|DPoP) +/i.exec(value)?.[0] ?? '';
  return { start: start + scheme.length, value: value.slice(scheme.length), name };
}
