const BYTES_PER_LINE = 8;
const CONTROL_PICTURES = 0x2400;

/** Text in which control characters show, since a stray CR or a missing blank line is often the bug. */
export function visibleText(bytes: Uint8Array): string {
  const text = new TextDecoder('utf-8', { ignoreBOM: true }).decode(bytes);
  return text.replace(/[^ -~\u0080-\ufefe\uff00-\uffff]/g, (character) => {
    if (character === '\n') return '↵\n';
    if (character === '\ufeff') return '‹BOM›';
    return character === '\x7f' ? '␡' : String.fromCharCode(CONTROL_PICTURES + character.charCodeAt(0));
  });
}

export function hexDump(bytes: Uint8Array, start: number): string {
  const lines: string[] = [];
  for (let offset = 0; offset < bytes.length; offset += BYTES_PER_LINE) {
    const line = [...bytes.subarray(offset, offset + BYTES_PER_LINE)];
    const hex = line.map((byte) => byte.toString(16).padStart(2, '0')).join(' ');
    const ascii = line
      .map((byte) => (byte >= 0x20 && byte < 0x7f ? String.fromCharCode(byte) : '·'))
      .join('');
    lines.push(
      `${(start + offset).toString(16).padStart(6, '0')}  ${hex.padEnd(BYTES_PER_LINE * 3)} ${ascii}`,
    );
  }
  return lines.join('\n');
}
