// `npm run tour`: plays the story for a person to watch, and writes the pictures in docs/.
import { fileURLToPath } from 'node:url';
import { chromium } from '@playwright/test';
import { program } from 'commander';
import { findChromium } from '../../.ci/find-chromium.js';
import { Screen } from '../support/screen';
import { startSite } from '../support/site';
import { narrate } from './narrator';
import { playStory } from './story';

const SIZE = { width: 1440, height: 900 };

const options = program
  .name('npm run tour --')
  .option('--headed', 'show the browser')
  .option('--video <file.webm>', 'record a video')
  .option('--fast', 'leave no time to read')
  .option(
    '--pictures <folder>',
    'where the screenshots go',
    fileURLToPath(new URL('../../docs', import.meta.url)),
  )
  .parse()
  .opts();
if (options.video && !options.video.endsWith('.webm')) program.error('The video’s name must end in .webm.');

async function record(page, path) {
  await page.screencast.start({ path, size: SIZE }).catch((error) => {
    if (!/ffmpeg/.test(error.message)) throw error;
    program.error(
      'A video needs Playwright’s ffmpeg. Run `npx playwright install ffmpeg`, or leave out --video.',
    );
  });
}

const site = await startSite();
const browser = await chromium.launch({
  executablePath: findChromium({ full: true }),
  headless: !options.headed,
  // Text without coloured fringes suits any screen, and makes a smaller file.
  args: ['--disable-lcd-text'],
});
try {
  const page = await browser.newPage({ viewport: SIZE, colorScheme: 'dark' });
  const ui = new Screen(page);
  await page.goto(site.url);
  await ui.button('Try the demo').waitFor();
  if (options.video) await record(page, options.video);
  await playStory(
    ui,
    await narrate(page, { folder: options.pictures, isFast: options.fast, log: console.log }),
  );
  if (options.video) await page.screencast.stop().then(() => console.log(`Wrote ${options.video}`));
} finally {
  await browser.close();
  site.close();
}
