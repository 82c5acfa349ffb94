import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from '@playwright/test';

/** The headless shell takes a third less time than the whole browser. */
const COMMANDS = [
  'chromium-headless-shell',
  'chromium',
  'chromium-browser',
  'google-chrome',
  'google-chrome-stable',
  'chrome.exe',
];

/** Chromium's executable: from WIRELENS_CHROMIUM, on PATH, or in Playwright's cache. */
export function findChromium() {
  const setting = process.env.WIRELENS_CHROMIUM;
  if (setting && !existsSync(setting)) throw new Error(`WIRELENS_CHROMIUM names no file: ${setting}`);
  if (setting) return setting;
  const folders = (process.env.PATH ?? '').split(delimiter);
  const onPath = COMMANDS.flatMap((command) => folders.map((folder) => join(folder, command)));
  return [...onPath, chromium.executablePath()].find((file) => existsSync(file));
}
