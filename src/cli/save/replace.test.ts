import { linkSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { scratch } from '../../../e2e/support/tap/saving';
import { replaceFile } from './replace';

it('keeps a file with a hard link whole at every moment, and the link too', async () => {
  const path = scratch('tap.wirelens');
  const [before, after] = [Buffer.alloc(200_000, 'a'), Buffer.alloc(300_000, 'b')];
  writeFileSync(path, before);
  linkSync(path, `${path}.link`);
  let isDone = false;
  const replacing = replaceFile(path, (file) => file.writeFile(after)).finally(() => (isDone = true));
  for (; !isDone; await nextTurn())
    expect([before, after].some((whole) => whole.equals(readFileSync(path)))).toBe(true);
  await replacing;
  expect([statSync(path).nlink, after.equals(readFileSync(`${path}.link`))]).toEqual([2, true]);
  expect(readdirSync(dirname(path))).toHaveLength(2);
});
