import { expect, it } from 'vitest';
import { everythingStdio, startEverything } from '../../../../../e2e/servers/mcp/everything';
import { connected, connectedToProcess } from '../../../../../e2e/support/in-process/engine';
import { json, requestsFor } from '../../../../../e2e/support/wire';

/** The reference server, which is on SDK 1 and so shares no code with our other test servers. */
const TRANSPORTS = [
  ['streamable-http', () => connected(startEverything())],
  ['http+sse', () => connected(startEverything({ transport: 'sse' }))],
  ['stdio', () => connectedToProcess(everythingStdio())],
];

// Side by side, since its task takes four seconds.
it('server-everything runs a task that asks, and serves the rest of MCP, on each transport', async () => {
  await Promise.all(
    TRANSPORTS.map(async ([transport, open]) => {
      const { engine, connection, run, until, card, view, rows } = await open();
      const ask = (method, params) => engine.request(connection, method, JSON.stringify(params));
      const catalog = engine.catalog(connection);
      expect(view()).toMatchObject({ identity: { version: '2025-11-25', transport }, diagnosis: undefined });
      await expect.poll(() => catalog.tools.map(({ name }) => name)).toContain('simulate-research-query');
      const task = await run('simulate-research-query', { topic: 'python', ambiguous: true });

      await until(await ask('ping'), { state: 'completed' });
      await until(await ask('resources/read', JSON.parse(catalog.resources[0].call.params)), {
        state: 'completed',
        output: expect.stringMatching(/# .*Architecture/),
      });
      await until(await ask('prompts/get', { name: 'args-prompt', arguments: { city: 'Oslo' } }), {
        output: expect.stringContaining('Oslo'),
      });
      await until(await ask('prompts/get', JSON.parse(catalog.prompts[0].call.params)), {
        state: 'completed',
      });

      const image = await run('get-tiny-image');
      await until(image, { state: 'completed' });
      expect(card(image).output.parts).toContainEqual(
        expect.objectContaining({ mediaType: 'image/png', base64: expect.stringMatching(/^iVBOR/) }),
      );

      const steered = await run('trigger-long-running-operation', { duration: 50, steps: 250 });
      await expect.poll(() => card(steered).progress).toBeDefined();
      engine.steer(steered, json({ duration: 0.1, steps: 1 }));
      await until(steered, { state: 'completed', output: expect.stringMatching(/0\.1 seconds, Steps: 1\b/) });
      expect(await rows('method:notifications/cancelled dir:out')).toHaveLength(1);

      const blocked = await run('trigger-url-elicitation', {
        url: 'http://127.0.0.1/never',
        errorPath: true,
      });
      await until(blocked, { state: 'failed', output: expect.stringContaining('-32042') });
      expect(card(blocked).output.parts[1]).toMatchObject({
        type: 'link',
        name: expect.stringContaining('then retry'),
      });

      const cancelled = await run('simulate-research-query', { topic: 'owls' });
      await expect.poll(() => card(cancelled).taskId).toBeDefined();
      engine.cancel(cancelled);
      await until(cancelled, { state: 'canceled', actions: [{ outcome: 'confirmed' }] });

      await expect.poll(() => card(task).question).toMatchObject({ type: 'form' });
      engine.approve(task, json({ interpretation: 'snake' }));
      await until(task, { state: 'completed', output: expect.stringContaining('python (snake)') });
      expect(JSON.parse(await engine.result(task)).content[0].text).toContain('Research Report');
      expect(await rows(`task:${task} method:tasks/result dir:out`)).toHaveLength(1);
      expect(engine.operations()).toHaveLength(9);
      expect(await rows('kind:invalid')).toEqual([]);
    }),
  );
});

it('says that server-everything goes on after a cancel', async () => {
  const { engine, run, card, server } = await connected(startEverything());
  const id = await run('trigger-long-running-operation', { duration: 50, steps: 250 });
  await expect.poll(() => card(id).progress).toBeDefined();
  engine.cancel(id);
  await expect
    .poll(() => card(id))
    .toMatchObject({
      state: 'canceled',
      actions: [{ outcome: 'ignored', detail: 'The server went on sending after the cancel.' }],
    });
  const [call] = requestsFor(server, 'tools/call');
  await expect.poll(() => call.aborted).toBe(true);
  expect(requestsFor(server, 'notifications/cancelled')[0].body.params.requestId).toBe(call.body.id);
});
