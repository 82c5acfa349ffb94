import { QueryObserver } from '@tanstack/react-query';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Changes } from '../../core/engine/changes';

/** A page whose one query shows the engine's count. The worker is a mock, since these are its faults. */
async function followed() {
  const changes = new Changes();
  const worker = {
    count: 0,
    status: vi.fn(async () => ({ id: 'capture' })),
    nextUpdate: vi.fn(async (last) => ({ version: await changes.after(last?.version ?? 0) })),
    read: vi.fn(async () => worker.count),
    grow: () => (worker.count++, changes.announce()),
  };
  const reported = [];
  vi.stubGlobal('reportError', (error) => reported.push(error.message));
  vi.stubGlobal('requestAnimationFrame', setImmediate);
  vi.resetModules();
  vi.doMock('./engine', () => ({ engine: worker, workspace: worker }));
  const { LIVE, queryClient } = await import('./query-client');
  const query = new QueryObserver(queryClient, { queryKey: [LIVE, 'count'], queryFn: () => worker.read() });
  onTestFinished(query.subscribe(() => {}));
  const shown = () => query.getCurrentResult().data;
  await expect.poll(shown).toBe(0);
  return { worker, query, shown, reported, follow: (await import('./follow-engine')).followEngine };
}

test.each(['status', 'nextUpdate'])('reports a failure of %s, and catches up by itself', async (method) => {
  const { worker, shown, reported, follow } = await followed();
  worker[method].mockRejectedValueOnce(new Error('broken')).mockRejectedValueOnce(new Error('broken'));
  follow();
  worker.grow();
  await expect.poll(shown).toBe(1);
  expect(reported).toEqual(['broken', 'broken']);
});

test('does not settle for an answer that was read before the news', async () => {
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
