import { expect, it } from 'vitest';
import { startA2aAgent, startFullMcp, startMock } from '../../../e2e/servers';
import { scratchFolder, wirelens } from '../../../e2e/support/in-process/command';
import { serve, startEngine } from '../../../e2e/support/in-process/engine';
import { agentMock, answering, greeting, mcpMock, modernMock, sendJson } from '../../../e2e/support/wire';
import { loadCapture } from '../inputs/load-capture';

const object = (properties, required = []) => ({ type: 'object', properties, required });
const [string, integer, number] = ['string', 'integer', 'number'].map((type) => ({ type }));
const quote = {
  name: 'quote',
  description: 'Prices a line.',
  inputSchema: object({ sku: string, qty: number }, ['sku']),
  outputSchema: object({ total: number, currency: string }, ['total']),
};
const hold = { name: 'hold', inputSchema: object({}) };

const urlOf = async (handler) => (await serve(startMock(handler))).url;
const listing = (...tools) => urlOf(mcpMock({ 'tools/list': answering({ tools }) }));

async function breaksBetween(...servers) {
  const { stdout, status } = await wirelens('diff', ...(await Promise.all(servers)), '--format', 'json');
  expect(status).toBe(1);
  return JSON.parse(stdout).breaking.map(({ entry, text }) => `${entry} ${text}`);
}

it('says which changes break clients, and then lists them all', async () => {
  const changed = {
    ...quote,
    inputSchema: object({ sku: string, qty: integer, region: string }, ['sku', 'region']),
    outputSchema: object({ total: string }, ['total']),
  };
  const { status, stdout } = await wirelens('diff', await listing(quote, hold), await listing(changed));
  expect(status).toBe(1);
  expect(stdout).toContain(
    [
      'tool hold',
      '  was removed',
      'tool quote',
      '  argument qty changed type from number to integer',
      '  argument region is new and required',
      '  output total changed type from number to string',
      '  output currency was removed',
    ].join('\n'),
  );
  expect(stdout).toContain('~ inputSchema.properties.qty.type: "number" → "integer"');
  expect(stdout).toMatch(/1 removed · 1 changed · 1 the same\. 5 changes break clients\.\n$/);
});

it('passes what is only added or reworded, and keeps a server’s text out of the Markdown', async () => {
  const reworded = { ...quote, description: '<img src=x> [a](b)' };
  const urls = [await listing(quote), await listing(hold, reworded)];
  const { status, stdout } = await wirelens('diff', ...urls, '--format', 'markdown');
  expect(status).toBe(0);
  expect(stdout).toContain(String.raw`\<img src=x\> \[a\](b)`);
  expect(stdout).toContain('No change breaks clients.');
});

it.each([
  ['an MCP server', startFullMcp],
  ['an agent', startA2aAgent],
])('finds no break between a saved baseline and a fresh copy of %s', async (_, start) => {
  const baseline = scratchFolder().path('baseline.wirelens');
  expect((await wirelens('list', (await serve(start())).url, '--save', baseline)).status).toBe(0);
  const { status, stdout } = await wirelens('diff', baseline, (await serve(start())).url);
  expect([status, stdout]).toEqual([0, expect.stringMatching(/the same\. No change breaks clients/)]);
});

it('knows prompts, resources, tasks, capabilities and revisions', async () => {
  const server = (supportedVersions, resources, isRequired, mimeType, taskSupport) =>
    urlOf(
      modernMock({
        'server/discover': answering({
          supportedVersions,
          capabilities: { tools: {}, prompts: {}, resources },
        }),
        'tools/list': answering({ tools: [{ ...hold, execution: { taskSupport } }] }),
        'prompts/list': answering({
          prompts: [{ name: 'p', arguments: [{ name: 'a', required: isRequired }] }],
        }),
        'resources/list': answering({ resources: [{ uri: 'a://b', name: 'b', mimeType }] }),
        'resources/templates/list': answering({ resourceTemplates: [] }),
      }),
    );
  expect(
    await breaksBetween(
      server(['2026-07-28', '2025-11-25'], { subscribe: true }, false, 'text/csv', 'optional'),
      server(['2026-07-28'], {}, true, 'text/html', 'required'),
    ),
  ).toEqual([
    'prompt p argument a is now required',
    'resource a://b changed type from text/csv to text/html',
    'server no longer speaks 2025-11-25',
    'server no longer has the capability resources.subscribe',
    'tool hold must now be called as a task',
  ]);
});

it('passes a move to a newer revision, and doubts one to an older', async () => {
  const older = await listing({ ...hold, execution: { taskSupport: 'optional' } });
  const newer = await urlOf(modernMock({ 'tools/list': answering({ tools: [hold] }) }));
  expect((await wirelens('diff', older, newer)).status).toBe(0);
  expect(await breaksBetween(newer, older)).toEqual([
    'server answered in 2025-11-25, and no longer in 2026-07-28',
  ]);
});

it('takes no masked value for a change, and prints no secret', async () => {
  const database = (password, name) => ({ name, uri: `postgres://app:${password}@db/${name}` });
  const having = (...resources) =>
    urlOf(
      mcpMock({
        initialize: answering(greeting({ capabilities: { resources: {} } })),
        'resources/list': answering({ resources }),
      }),
    );
  const baseline = scratchFolder().path('baseline.wirelens');
  await wirelens('list', await having(database('pineapple-1234', 'shop')), '--save', baseline);
  const now = await having(database('mango-98765432', 'logs'), database('pineapple-1234', 'shop'));
  const { status, stdout } = await wirelens('diff', baseline, now);
  expect([status, stdout]).toEqual([0, expect.stringContaining('postgres://app:MASKED@db/logs (added)')]);
  expect(stdout).not.toMatch(/pineapple|mango/);

  // The page compares with the live side unmasked, and so cannot be sure.
  const app = startEngine();
  await loadCapture(app.engine, baseline);
  await app.connect(now);
  const [a, b] = app.engine.listings().map(({ row }) => row);
  expect((await app.engine.compare('catalogs', a, b, true)).breaks).toMatchObject([{ isUncertain: true }]);
});

it('knows what breaks the clients of an agent', async () => {
  const skill = (id, more) => ({ id, name: id, description: id, tags: [], ...more });
  const old = {
    capabilities: { streaming: true },
    defaultInputModes: ['text/plain', 'image/png'],
    skills: [skill('price'), skill('refund')],
  };
  const now = {
    capabilities: { extensions: [{ uri: 'urn:x', required: true }] },
    defaultInputModes: ['text/*'],
    securityRequirements: [{ schemes: { oauth: { list: ['read'] } } }],
    skills: [skill('price', { name: 'Price it', inputModes: ['image/png'] })],
  };
  expect(await breaksBetween(urlOf(agentMock({}, old)), urlOf(agentMock({}, now)))).toEqual([
    'server no longer offers streaming',
    'server now requires the extension urn:x',
    'server no longer takes image/png',
    'server now requires oauth and scope read',
    'skill price no longer takes text/plain',
    'skill refund was removed',
  ]);
});

it('never passes a list that it could not read, and refuses what cannot be compared', async () => {
  const failing = await urlOf(mcpMock({ 'tools/list': (_, res) => sendJson(res, {}, 500) }));
  const [fine, agent] = [await listing(quote), await urlOf(agentMock())];
  for (const sides of [
    [fine, failing],
    [failing, fine],
  ])
    expect(await wirelens('diff', ...sides)).toMatchObject({
      status: 2,
      stdout: expect.stringContaining('lacks some or all of its tools'),
    });
  expect(await wirelens('diff', fine, agent)).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/A2A agent/),
  });
  expect(await wirelens('diff', fine)).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/Name two/),
  });
});

it('does not guess between two servers of one name in a capture', async () => {
  const [one, other] = [await listing(quote), await listing(quote, hold)];
  const app = startEngine();
  for (const url of [one, other]) await app.connect(url);
  const pieces = [];
  for await (const piece of await app.engine.exported({ format: 'wirelens' }))
    pieces.push(Buffer.from(piece));
  const both = scratchFolder().write('both.wirelens', Buffer.concat(pieces));
  expect(await wirelens('diff', both, one)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(other),
  });
  expect((await wirelens('diff', both, one, '--server', `${other}/`)).status).toBe(1);
});
