import { QueryObserver } from '@tanstack/react-query';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Changes } from '../../core/engine/changes';
import { followEngine } from './follow-engine';
import { LIVE, queryClient } from './query-client';

/** A page whose one query shows the engine's count. The worker is a mock, since these are its faults. */
async function followed() {
  const changes = new Changes();
  let waiting = 0;
  const worker = {
    count: 0,
    status: vi.fn(async () => ({ id: 'capture' })),
    nextUpdate: vi.fn(async (last) => {
      waiting++;
      const version = await changes.after(last?.version ?? 0);
      waiting--;
      return { version };
    }),
    read: vi.fn(async () => worker.count),
    grow: () => (worker.count++, changes.announce()),
  };
  const reported = [];
  vi.stubGlobal('reportError', (error) => reported.push(error.message));
  vi.stubGlobal('requestAnimationFrame', setImmediate);
  const query = new QueryObserver(queryClient, { queryKey: [LIVE, 'count'], queryFn: () => worker.read() });
  const unsubscribe = query.subscribe(() => {});
  onTestFinished(async () => {
    // Both loops must be idle before the globals that they use are taken away.
    await vi.waitUntil(() => waiting === 2, { timeout: 10_000 });
    unsubscribe();
    queryClient.clear();
    vi.unstubAllGlobals();
  });
  const shown = () => query.getCurrentResult().data;
  await expect.poll(shown).toBe(0);
  return { worker, query, shown, reported, follow: () => followEngine(worker, worker.status) };
}

test.each(['status', 'nextUpdate'])('reports a failure of %s, and catches up by itself', async (method) => {
  const { worker, shown, reported, follow } = await followed();
  worker[method].mockRejectedValueOnce(new Error('broken')).mockRejectedValueOnce(new Error('broken'));
  follow();
  worker.grow();
  await expect.poll(shown).toBe(1);
  expect(reported).toEqual(['broken', 'broken']);
});

test('does not settle for an answer that was read before the update', async () => {
  const { worker, query, shown, follow } = await followed();
  let deliver;
  worker.read.mockReturnValueOnce(new Promise((resolve) => (deliver = resolve)));
  void query.refetch();
  follow();
  worker.grow();
  await expect.poll(() => query.getCurrentQuery().state.isInvalidated).toBe(true);
  deliver(0);
  await expect.poll(shown).toBe(1);
});
