import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Checker } from './checker';
import type { Check, Report } from './validator.worker';

/** Answers with the value it was given, except that it never finishes "runaway". */
class ScriptedWorker {
  onmessage: ((event: MessageEvent<Report>) => void) | null = null;
  onerror = null;
  terminate = vi.fn();

  postMessage({ value }: Check): void {
    this.onmessage?.(new MessageEvent('message', { data: 'started' }));
    if (value !== 'runaway') this.onmessage?.(new MessageEvent('message', { data: [value] }));
  }
}

function setUp() {
  const workers: ScriptedWorker[] = [];
  const checker = new Checker(() => workers[workers.push(new ScriptedWorker()) - 1]!);
  const check = (value: string, signal = new AbortController().signal) =>
    checker.check({ schema: {}, value }, signal);
  return { workers, check };
}

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

test('keeps one worker for as long as it answers', async () => {
  const { workers, check } = setUp();
  expect(await Promise.all([check('a'), check('b')])).toEqual([['a'], ['b']]);
  await vi.runAllTimersAsync();
  expect(workers).toHaveLength(1);
  expect(workers[0]?.terminate).not.toHaveBeenCalled();
});

test('stops a runaway check, and gives the next one a new worker', async () => {
  const { workers, check } = setUp();
  const results = Promise.all([check('runaway'), check('next')]);
  await vi.advanceTimersByTimeAsync(1000);
  expect(await results).toEqual([[expect.stringContaining('was stopped')], ['next']]);
  expect(workers.map(({ terminate }) => terminate.mock.calls.length)).toEqual([1, 0]);
});

test('starts no worker for a check that is no longer wanted', async () => {
  const { workers, check } = setUp();
  await check('a', AbortSignal.abort());
  expect(workers).toEqual([]);
});
