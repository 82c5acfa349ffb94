import { describe, expect, it } from 'vitest';
import { decodeTextFile } from './text';

const TEXT = '{"café": "日本語 一 🙂"}\r\n';
const utf16 = (text: string) => Buffer.from(text, 'utf16le');

describe('decodeTextFile', () => {
  it.each([
    ['UTF-8', (text: string) => Buffer.from(text)],
    ['UTF-16 LE', utf16],
    ['UTF-16 BE', (text: string) => utf16(text).swap16()],
  ])('reads %s with and without a byte-order mark', (_name, encode) => {
    for (const text of [TEXT, '{}', '']) {
      expect(decodeTextFile(encode(text))).toBe(text);
      expect(decodeTextFile(encode(`\uFEFF${text}`))).toBe(text);
    }
  });

  it('reads what is not UTF-8 as Windows-1252', () => {
    expect(decodeTextFile(Uint8Array.of(0x41, 0xe9, 0x80, 0x93, 0x94, 0x9f, 0xa0))).toBe('Aé€“”Ÿ\xA0');
  });

  it('trusts a UTF-8 mark over one bad byte', () => {
    expect(decodeTextFile(Uint8Array.of(0xef, 0xbb, 0xbf, 0xc3, 0xa9, 0xff))).toBe('é\uFFFD');
  });
});
