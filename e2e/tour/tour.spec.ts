import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from '../support/fixtures';
import { narrate } from './narrator';
import { playStory } from './story';

test('the tour plays to its end at full speed with no network, and takes its pictures', async ({
  app,
  page,
  context,
  site,
}, testInfo) => {
  const requested = [];
  context.on('request', (request) => requested.push(request.url()));
  const folder = testInfo.outputPath('pictures');
  await playStory(app, await narrate(page, { folder, isFast: true }));
  expect(requested.filter((url) => !url.startsWith(site.url))).toEqual([]);
  expect(readdirSync(folder)).toEqual(['conversation.png', 'finding.png', 'hops.png', 'screen.png']);
  const picture = readFileSync(`${folder}/screen.png`);
  expect(picture.length).toBeLessThan(150_000);
  const width = await page.evaluate(async (base64) => {
    const image = Object.assign(new Image(), { src: `data:image/png;base64,${base64}` });
    await image.decode();
    return image.naturalWidth;
  }, picture.toString('base64'));
  expect(width).toBe(page.viewportSize().width);
  expect((await app.operations()).map(({ state }) => state)).toEqual([
    'completed',
    'canceled',
    'completed',
    'completed',
    'completed',
    // The quote, and the four calls that it made.
    ...Array(5).fill('completed'),
  ]);
});
