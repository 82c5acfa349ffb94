import type { Engine } from '../../core/engine/engine';
import { UsageError } from '../../core/net/usage-error';
import { exitOnSignal } from '../exit';
import { tell } from '../terminal';
import { withRecording } from './files';

/** Loads a capture, a HAR or a log into the engine, and says what was odd about the file. Resolves to whether it is a capture with parts missing. */
export async function loadCapture(engine: Engine, path: string): Promise<boolean> {
  exitOnSignal();
  const { type, remarks } = await withRecording(path, async (recording) => {
    await engine.load(recording);
    return recording;
  });
  for (const remark of remarks) tell(remark);
  if (engine.totals().rows === 0) throw new UsageError(`${path} holds no MCP or A2A traffic.`);
  return type === 'capture' && remarks.length > 0;
}
