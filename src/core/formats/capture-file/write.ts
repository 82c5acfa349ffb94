import type { Entry } from '../../capture/capture';
import { hasBytes } from '../../capture/records';
import { toBase64, utf8Text } from '../../framing/bytes';
import type { CaptureInfo } from '../recording';
import { FORMAT, VERSION } from './versions';

const line = (value: object): string => `${JSON.stringify(value)}\n`;

/** Writes a capture file, as docs/capture-format.md specifies it. */
export async function* captureFileLines(
  info: CaptureInfo,
  entries: AsyncIterable<Entry>,
): AsyncGenerator<string> {
  yield firstLineOf(info);
  let count = 0;
  for await (const entry of entries) {
    yield recordLine(entry);
    count++;
  }
  yield lastLine(count);
}

export const firstLineOf = ({ name, startedAt }: CaptureInfo): string =>
  line({ format: FORMAT, version: VERSION, name, startedAt });

export function recordLine([{ at, ...observation }, bytes]: Entry): string {
  const hasBody = bytes.length > 0 && hasBytes(observation.type);
  return line({ at, ...observation, ...(hasBody && bodyMember(bytes)) });
}

export const lastLine = (count: number): string => line({ type: 'end', count });

function bodyMember(bytes: Uint8Array): { text: string } | { base64: string } {
  const text = utf8Text(bytes);
  return text === undefined ? { base64: toBase64(bytes) } : { text };
}
