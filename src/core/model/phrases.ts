/** Small pieces of wording that rows, cards and diagnoses share. */
import { TRANSPORTS, type Identity } from '../capture/records';

export const clip = (text: string, length: number): string =>
  text.length > length ? `${text.slice(0, length - 1)}…` : text;

/** Clips first, so that its cost does not depend on the size of a payload. */
export const oneLine = (text: string, length = 200): string =>
  clip(
    text
      .slice(0, length * 4)
      .replace(/\s{2,}|[^\S ]/g, ' ')
      .trim(),
    length,
  );

export const quoted = (text: string): string => `“${oneLine(text)}”`;

export const joined = (...pieces: (string | false | undefined)[]): string =>
  pieces.filter(Boolean).join(' · ');

export function transportName({ protocol, transport }: Pick<Identity, 'protocol' | 'transport'>): string {
  const names: Record<string, string> = TRANSPORTS[protocol];
  // A file may pair a protocol with a transport of the other.
  return names[transport] ?? transport;
}

/** Without a remark such as “(deprecated)”. */
export const shortTransportName = (identity: Identity): string =>
  transportName(identity).replace(/ \(.*/, '');

/** Such as `12,000`. The first call of `toLocaleString` takes 12 ms, which is much of a command's run. */
export const withCommas = (count: number): string => String(count).replace(/\B(?=(\d{3})+$)/g, ',');

export const counted = (count: number, noun: string): string =>
  `${withCommas(count)} ${noun}${count === 1 ? '' : 's'}`;

/** Enough of a long id to tell it from the others on screen. */
export const shortId = (id: string | undefined): string =>
  id !== undefined && id.length > 12 ? id.slice(0, 8) : (id ?? '');

export function duration(milliseconds: number): string {
  if (milliseconds < 999.5) return `${Math.round(milliseconds)} ms`;
  if (milliseconds < 59_950) return `${(milliseconds / 1000).toFixed(1)} s`;
  const seconds = Math.round(milliseconds / 1000);
  return `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
}

export function byteSize(bytes: number): string {
  if (bytes < 1000) return `${bytes} B`;
  if (bytes < 999_950) return `${(bytes / 1000).toFixed(1)} kB`;
  return `${(bytes / 1e6).toFixed(1)} MB`;
}

/** How many bytes base64 text encodes. */
export const base64Size = (base64: string): number =>
  Math.floor(base64.length * 0.75) - (base64.endsWith('==') ? 2 : base64.endsWith('=') ? 1 : 0);
