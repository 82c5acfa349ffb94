import { statSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import type { Engine } from '../../core/engine/engine';
import { plainReason } from '../errors';
import { flushOutput, tell } from '../terminal';
import { cannotWrite, claimDestination, type Destination } from './destination';
import { replaceFile } from './replace';

/**
 * Runs a command, and saves its capture. Only a run that calls `onSuccess` may replace
 * a capture that is there. Any other is still saved to a new file, since a failure is what people most want to keep.
 */
export async function runAndSave(
  engine: Engine,
  name: string,
  run: (onSuccess: () => void) => Promise<number>,
): Promise<number> {
  const destination = await claimDestination(name);
  let hasSucceeded = false;

  async function save(): Promise<void> {
    const isComplete = hasSucceeded && (await flushOutput()) === undefined;
    if (!isComplete && statSync(destination.path, { throwIfNoEntry: false })?.size)
      tell(`${name} is left as it was, since this run failed. To keep a failure, name a new file.`);
    else if (engine.totals().rows > 0) await saveCapture(engine, destination);
  }

  const status = await run(() => (hasSucceeded = true)).catch(async (error: unknown) => {
    await save().catch((second: unknown) => tell(`wirelens: ${plainReason(second)}`));
    throw error;
  });
  await save();
  return status;
}

export async function saveCapture(engine: Engine, { name, path, format, gzip }: Destination): Promise<void> {
  try {
    await replaceFile(path, async (file) => writeFile(file, await engine.exported({ format, gzip })));
  } catch (error) {
    throw cannotWrite(name, error);
  }
}
