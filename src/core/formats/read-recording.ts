import { UsageError } from '../net/usage-error';
import { readCaptureFile } from './capture-file/read';
import { FORMAT } from './capture-file/versions';
import { OPENING_BYTES, openingOf } from './input/opening';
import { peek } from './input/peek';
import { plainBytes } from './input/plain-bytes';
import type { Recording } from './recording';

export async function readRecording(bytes: AsyncIterable<Uint8Array>): Promise<Recording> {
  const remarks: string[] = [];
  const file = await peek(plainBytes(bytes, remarks), OPENING_BYTES);
  if (openingOf(file).members.format !== FORMAT) throw new UsageError('This is not a Wirelens capture.');
  return readCaptureFile(file.bytes, remarks);
}
