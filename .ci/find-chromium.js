import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from '@playwright/test';

const FULL_BROWSERS = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'chrome.exe'];

/**
 * Chromium's executable: from WIRELENS_CHROMIUM, on PATH, or in Playwright's cache. The headless shell is preferred,
 * since it takes a third less time. Ask for the `full` browser to show a window, or to measure what users get.
 */
export function findChromium({ full = false } = {}) {
  const setting = process.env.WIRELENS_CHROMIUM;
  if (setting && !existsSync(setting)) throw new Error(`WIRELENS_CHROMIUM names no file: ${setting}`);
  if (setting) return setting;
  const commands = full ? FULL_BROWSERS : ['chromium-headless-shell', ...FULL_BROWSERS];
  const folders = (process.env.PATH ?? '').split(delimiter);
  const onPath = commands.flatMap((command) => folders.map((folder) => join(folder, command)));
  return [...onPath, chromium.executablePath()].find((file) => existsSync(file));
}
