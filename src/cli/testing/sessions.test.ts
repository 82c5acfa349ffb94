import { readFileSync, writeFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import {
  startA2aAgent,
  startA2aV03Agent,
  startEverything,
  startModernMcp,
  startSocketMcp,
} from '../../../e2e/servers';
import { wirelens } from '../../../e2e/support/in-process/command';
import { serve } from '../../../e2e/support/in-process/engine';
import { record } from '../../../e2e/support/in-process/recording';
import { json, requestsFor } from '../../../e2e/support/wire';

/** Stands for a server that answers otherwise: the other side of the comparison changes instead. */
function changing(file, from, to) {
  const text = readFileSync(file, 'utf8');
  expect(text).toContain(from);
  writeFileSync(file, text.replaceAll(from, to));
}

it('passes a session with server-everything on a fresh one, and fails on one changed value', async () => {
  const [first, fresh] = await Promise.all([0, 1].map(() => serve(startEverything({ hurried: true }))));
  const { file } = await record(first.url, async ({ engine, connection, run, reach, until, card }) => {
    await run('get-sum', { a: 2, b: 3 });
    await run('get-structured-content', { location: 'Chicago' });
    await engine.set(connection, 'Roots', 'file:///work');
    await run('get-tiny-image');
    await run('get-roots-list');
    await run('get-resource-reference', { resourceType: 'Blob', resourceId: 2 });
    await reach(engine.request(connection, 'resources/read', '{"uri":"demo://resource/dynamic/text/1"}'));
    await reach(engine.request(connection, 'prompts/get', '{"name":"nothing"}'), 'failed');
    const form = await run('trigger-elicitation-request', {}, 'input-required');
    engine.approve(form, json({ name: 'Ada' }));
    await until(form, { state: 'completed' });
    const sampling = await run('trigger-sampling-request', { prompt: 'Hi' }, 'input-required');
    engine.approve(sampling, { type: 'text', text: 'Hello' });
    await until(sampling, { state: 'completed' });
    await run('simulate-research-query', { topic: 'valves' });
    const long = await run('trigger-long-running-operation', { duration: 10, steps: 500 }, 'working');
    await expect.poll(() => card(long).progress?.done).toBeGreaterThan(1);
    engine.cancel(long);
    await until(long, { state: 'canceled' });
  });
  changing(file, 'and 3 is 5.', 'and 3 is 6.');
  const failing = await wirelens('test', file, fresh.url, '--root', 'file:///work');
  expect(failing.stdout).toMatch(
    /^✗ get-sum .*\n +~ content\[0].text: "The sum of 2 and 3 is 6." → "The sum of 2 and 3 is 5."\n✓/,
  );
  expect(failing.stdout).toMatch(/\n1 failed, 10 passed in /);
  expect(requestsFor(fresh, 'notifications/cancelled')).toHaveLength(1);
  expect(failing.status).toBe(1);
});

it('answers the input rounds and tasks of 2026-07-28, and steers and cancels where the session did', async () => {
  const server = await serve(startModernMcp());
  const { file, har } = await record(server.url, async ({ engine, run, until, card }) => {
    for (const answer of [engine.approve, engine.decline]) {
      const asked = await run('confirm', {}, 'input-required');
      answer(asked, json({ value: 'yes' }));
      await until(asked, { state: 'completed' });
    }
    const job = await run('job', { steps: 1, stepMs: 1 }, 'input-required');
    engine.approve(job, json({ value: 'go' }));
    await until(job, { state: 'completed' });
    for (const state of ['completed', 'canceled']) {
      const slow = await run('slow', { steps: 500, stepMs: 10 }, 'working');
      await expect.poll(() => card(slow).progress?.done).toBeGreaterThan(1);
      if (state === 'canceled') engine.cancel(slow);
      else engine.steer(slow, json({ steps: 1, stepMs: 1 }));
      await until(slow, { state });
    }
  });
  for (const capture of [file, await har()]) {
    const { stdout } = await wirelens('test', capture, server.url);
    expect(stdout).toMatch(/\n5 passed in /);
  }
});

it('keeps overlapping calls and their questions apart on a shared stream', async () => {
  const server = await serve(startSocketMcp());
  const { file } = await record(server.url, async ({ engine, run, until }) => {
    const asked = await run('confirm', {}, 'input-required');
    await run('add', { a: 2, b: 2 });
    await run('confirm', {}, 'working');
    await expect.poll(() => engine.operations()).toHaveLength(4);
    engine.decline(engine.operations()[3].id);
    await until(engine.operations()[2].id, { state: 'completed' });
    engine.decline(asked);
    await until(asked, { state: 'completed' });
    const later = await run('confirm', {}, 'input-required');
    await run('add', { a: 3, b: 3 });
    engine.approve(later, json({ value: 'yes' }));
    await until(later, { state: 'completed' });
  });
  expect((await wirelens('test', file, server.url)).stdout).toMatch(/\n3 passed, 2 skipped in /);
});

it.each([
  ['1.0', startA2aAgent, 'json-rpc'],
  ['1.0', startA2aAgent, 'http+json'],
  ['0.3', startA2aV03Agent, 'json-rpc'],
  ['0.3', startA2aV03Agent, 'http+json'],
])(
  'passes a conversation in A2A %s on a fresh agent, and fails on one changed value (%#)',
  async (_, start, transport) => {
    const [first, fresh] = await Promise.all([serve(start()), serve(start())]);
    const session = async ({ engine, say, until, operation }) => {
      await say('hello');
      const asked = await say('ask', 'input-required');
      await say('480 valves');
      engine.approve(asked, { type: 'text', text: 'by Friday' });
      await until(asked, { state: 'completed' });
      const slow = await say('slow 500 10', 'working');
      await expect.poll(() => operation(slow).output).not.toBe('');
      engine.steer(slow, { type: 'text', text: 'faster' });
      await expect.poll(() => engine.card(slow).actions[0].outcome).toBe('delivered');
      engine.cancel(slow);
      await until(slow, { state: 'canceled' });
      await say('ask', 'input-required');
    };
    const { file, har } = await record(first.url, session, { pins: { transport } });
    const passing = await wirelens('test', await har(), fresh.url, '--list-ignored');
    expect(passing.stdout).toMatch(/\n5 passed in /);
    const sent = fresh.received.flatMap(({ body }) => (body?.params ?? body)?.message ?? []);
    const texts = sent.map(({ parts, content }) => (parts ?? content)[0].text);
    expect(texts).toEqual(['hello', 'ask', '480 valves', 'by Friday', 'slow 500 10', 'faster', 'ask']);
    expect(new Set(sent.slice(1).map(({ contextId }) => contextId)).size).toBe(1);
    expect(readFileSync(file, 'utf8')).not.toContain(sent[1].contextId);

    changing(file, 'echo: 480', 'echo: 481');
    const failing = await wirelens('test', file, fresh.url);
    expect(failing.stdout).toContain('~ artifacts[0].parts[0].text: "echo: 481 valves" → "echo: 480 valves"');
    expect(failing.stdout).toMatch(/\n1 failed, 4 passed in /);
  },
);
