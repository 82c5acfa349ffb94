import { expect, it, onTestFinished, vi } from 'vitest';
import { scratch, textOf } from '../../../../e2e/support/tap/saving';
import { TapLog } from '../../tap/log';
import { keepSaving } from '../keep-saving';

it('saves in the tap’s own process where no saver can be started', async () => {
  const execPath = vi.spyOn(process, 'execPath', 'get').mockReturnValue('/no/such/node');
  onTestFinished(() => execPath.mockRestore());
  const [log, path] = [new TapLog('stdio:server'), scratch('tap.wirelens')];
  const finish = await keepSaving(log, path);
  log.note('', 'it passed');
  log.end();
  await finish();
  expect(textOf(path)).toMatch(/it passed.*\n.*"type":"end"/);
});
