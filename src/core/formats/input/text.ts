/** Bytes 0x80 to 0x9F. Some versions of Node decode the label "windows-1252" as Latin-1, which lacks them. */
const WINDOWS_1252_EXTRAS = '€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8DŽ\x8F\x90‘’“”•–—˜™š›œ\x9DžŸ';

/** Reads a file as editors and shells save it: Windows PowerShell's `>`, for one, writes UTF-16. */
export function decodeTextFile(bytes: Uint8Array): string {
  const utf16 = utf16Label(bytes);
  if (utf16) return new TextDecoder(utf16).decode(bytes);
  const hasMark = bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf;
  try {
    return new TextDecoder('utf-8', { fatal: !hasMark }).decode(bytes);
  } catch {
    return Array.from(bytes, (byte) => WINDOWS_1252_EXTRAS[byte - 0x80] ?? String.fromCharCode(byte)).join(
      '',
    );
  }
}

function utf16Label(bytes: Uint8Array): string | undefined {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return 'utf-16le';
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return 'utf-16be';
  // Without a mark, ASCII gives it away: each such character has a zero byte, always on the same side.
  const start = bytes.subarray(0, 1024);
  const zerosAt = (side: number): number => start.filter((byte, i) => byte === 0 && i % 2 === side).length;
  const lean = zerosAt(1) - zerosAt(0);
  if (Math.abs(lean) <= start.length / 16) return undefined;
  return lean > 0 ? 'utf-16le' : 'utf-16be';
}
