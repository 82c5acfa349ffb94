import { onTestFinished } from 'vitest';
import { LIMITS } from '../../../src/core/model/limits';

/** For the rest of this test. */
export function lower(limits) {
  const usual = { ...LIMITS };
  Object.assign(LIMITS, limits);
  onTestFinished(() => void Object.assign(LIMITS, usual));
}
