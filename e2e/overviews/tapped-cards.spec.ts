import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { startSessionMcp } from '../servers';
import { expect, test } from '../support/fixtures';

test('a tapped client’s calls are shown at the top, and do not move the cards being read', async ({
  ui,
  page,
  cli,
  serve,
}) => {
  const tap = cli(['tap', (await serve(startSessionMcp())).url]);
  const client = new Client({ name: 'someone-else', version: '1' });
  await client.connect(new StreamableHTTPClientTransport(new URL(await tap.tapUrl())));
  await ui.open(await tap.pageUrl());

  let calls = 0;
  const cardOf = (call) => ui.cards.filter({ hasText: `${777_000 + call}` });
  async function add(times) {
    for (let left = times; left > 0; left--)
      await client.callTool({ name: 'add', arguments: { a: 777_000, b: ++calls } });
    await expect(page.getByRole('region', { name: 'Tasks' }).getByText(`${calls} ended`)).toBeVisible();
  }

  await add(40);
  await expect(cardOf(40)).toBeInViewport();

  const read = cardOf(34);
  await read.evaluate((card) => card.scrollIntoView({ block: 'start' }));
  await expect(cardOf(40)).not.toBeInViewport();
  const { y } = await read.boundingBox();
  // The first comes near enough to be rendered and measured. Most of the later ones do not.
  for (const times of [1, 30]) {
    await add(times);
    await expect.poll(async () => Math.abs((await read.boundingBox()).y - y)).toBeLessThan(2);
  }
  await client.close();
});
