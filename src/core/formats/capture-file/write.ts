import type { Entry } from '../../capture/capture';
import { base64Of, utf8Text } from '../body-text';
import type { CaptureInfo } from '../recording';
import { FORMAT, VERSION } from './versions';

const line = (value: object): string => `${JSON.stringify(value)}\n`;

/** As specified in docs/capture-format.md. */
export async function* captureFileLines(
  { name, startedAt }: CaptureInfo,
  entries: AsyncIterable<Entry>,
): AsyncGenerator<string> {
  yield line({ format: FORMAT, version: VERSION, name, startedAt });
  let count = 0;
  for await (const [{ at, ...observation }, bytes] of entries) {
    const hasBody = bytes.length > 0 && (observation.type === 'request' || observation.type === 'chunk');
    yield line({ at, ...observation, ...(hasBody && bodyMember(bytes)) });
    count++;
  }
  yield line({ type: 'end', count });
}

function bodyMember(bytes: Uint8Array): { text: string } | { base64: string } {
  const text = utf8Text(bytes);
  return text === undefined ? { base64: base64Of(bytes) } : { text };
}
