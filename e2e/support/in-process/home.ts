/** Taps join the companion of the same home folder, so each test has one of its own. It is made when it is first used. */
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { beforeEach } from 'vitest';

beforeEach(() => {
  const shared = process.env.WIRELENS_HOME;
  process.env.WIRELENS_HOME = join(shared, randomUUID().slice(0, 8));
  return () => void (process.env.WIRELENS_HOME = shared);
});
