import type { Header } from '../../core/capture/records';

/** Reads `Name: value` lines and a token into headers. The engine says what is wrong with any of them. */
export function headersFrom(lines: string, token: string): Header[] {
  const headers = lines
    .split(/\r?\n/)
    .map((line) => line.trim())
    .filter(Boolean)
    .map((line): Header => {
      const colon = line.indexOf(':');
      return colon === -1
        ? [`${line} (no colon)`, '']
        : [line.slice(0, colon).trim(), line.slice(colon + 1).trim()];
    });
  const bare = token.trim().replace(/^bearer\s+/i, '');
  const others = headers.filter(([name]) => name.toLowerCase() !== 'authorization');
  return bare ? [...others, ['Authorization', `Bearer ${bare}`]] : headers;
}
