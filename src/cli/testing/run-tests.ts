import { UsageError } from '../../core/net/usage-error';
import { savedCallNames } from '../inputs/saved-call';
import { filesAmong } from '../inputs/targets';
import type { Command } from '../network/child';
import { testCapture } from './capture-tests';
import type { TestOptions } from './options';
import { testSavedCalls } from './saved-tests';

const USAGE = 'Use: wirelens test CAPTURE SERVER, or wirelens test CAPTURE -- command…';

export async function runTests(
  words: string[],
  command: Command | undefined,
  options: TestOptions,
): Promise<number> {
  const [first, ...servers] = words;
  const isFile = (await filesAmong(words.slice(0, 1), options)).length > 0;
  const isCall =
    isFile && servers.length === 0 && !command && (await savedCallNames(options)).includes(first!);
  if (!isFile || isCall) {
    if (command) throw new UsageError(`The capture is missing. ${USAGE}`);
    return testSavedCalls(words, options);
  }
  if (servers.length + (command ? 1 : 0) !== 1)
    throw new UsageError(`Name one server to run it on. A capture never chooses that. ${USAGE}`);
  return testCapture(first!, servers, command, options);
}
