import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from '../support/fixtures';
import { narrate } from './narrator';
import { playStory } from './story';

test('the tour plays to its end at full speed, and takes its pictures', async ({ app, page }, testInfo) => {
  const folder = testInfo.outputPath('pictures');
  await playStory(app, await narrate(page, { folder, isFast: true }));
  expect(readdirSync(folder)).toEqual(['finding.png', 'screen.png']);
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
  ]);
});
