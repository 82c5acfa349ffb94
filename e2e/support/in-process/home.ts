/** Taps join the companion of the same home folder, so each test has one of its own. It is made when it is first used. */
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { beforeEach } from 'vitest';

// Not below WIRELENS_HOME itself, which a test that restores its variables sets back to its own.
beforeEach(() => void (process.env.WIRELENS_HOME = join(process.env.TEST_HOMES, randomUUID().slice(0, 8))));
