import { constants, copyFileSync } from 'node:fs';
import { basename } from 'node:path';
import type { Engine } from '../../core/engine/engine';
import { secretName } from '../../core/engine/tests/handles';
import type { TestResult } from '../../core/engine/tests/types';
import { counted } from '../../core/model/phrases';
import { EXIT } from '../exit';
import { cannotWrite, claimDestination, numbered, type Destination } from '../save/destination';
import { saveCapture } from '../save/save-capture';
import { tell } from '../terminal';

/** Refuses, before anything is sent, a file that an update could not replace. */
export const claimCapture = (path: string): Promise<Destination> =>
  claimDestination(path, { ifForeign: 'To update it, open it in the page and export it as a capture first' });

/** A capture holds more than its tests, and may be the only copy. Returns the name under which it is kept. */
function keepCopy({ name, path }: Destination): string {
  for (let number = 1; ; number++) {
    try {
      copyFileSync(path, numbered(path, number), constants.COPYFILE_EXCL);
      return basename(numbered(path, number));
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EEXIST')
        throw cannotWrite(numbered(name, number), error);
    }
  }
}

/** Replaces a capture with this run's, if that differs and is whole. Resolves to the exit status. */
export async function updateCapture(
  engine: Engine,
  destination: Destination,
  results: TestResult[],
  secrets: Record<string, string>,
): Promise<number> {
  const { name } = destination;
  const failed = results.filter(({ verdict }) => verdict === 'failed');
  if (failed.length === 0) {
    tell(`${name} is up to date.`);
    return EXIT.fine;
  }
  const unsettled = results.find(
    ({ isSettled, verdict, operation }) => !isSettled && (verdict === 'failed' || operation),
  );
  if (unsettled) {
    tell(`${name} is left as it was, since this got no outcome to accept: ${unsettled.name}`);
    return EXIT.failed;
  }
  const copy = keepCopy(destination);
  await saveCapture(engine, destination);
  tell(`Updated ${counted(failed.length, 'test')} in ${name}. The capture as it was is in ${copy}.`);
  const skipped = results.filter(({ verdict }) => verdict === 'skipped').length;
  if (skipped > 0) tell(`Only that one has the ${counted(skipped, 'skipped call')}.`);
  for (const [old, value] of Object.entries(secrets)) {
    const now = secretName((await engine.maskedText(value)).text, '');
    if (now && now !== old && /\d$/.test(old)) tell(`WIRELENS_${old} is now WIRELENS_${now}.`);
  }
  return EXIT.fine;
}
