import { expect } from '@playwright/test';
import type { Page } from 'puppeteer-core';

export const CARD = '[aria-label=Tasks] article';
export const COMPOSER = '[aria-label=Composer]';
export const DETAIL = '[aria-label=Detail]';

/** What `Screen` is to Playwright, for Puppeteer: real clicks and keys. */
export class Tab {
  constructor(readonly page: Page) {}

  /** The first enabled match whose text fits, once it has stopped moving and nothing covers it. */
  async click(selector: string, text = /(?:)/) {
    const centre = () =>
      this.page.evaluate(
        (css, pattern) => {
          const matches = [...document.querySelectorAll(`:is(${css}):not(:disabled)`)];
          const element = matches.find(({ textContent }) => new RegExp(pattern).test(textContent.trim()));
          if (!element) return undefined;
          element.scrollIntoView({ block: 'nearest' });
          const { x, y, width, height } = element.getBoundingClientRect();
          const point = [Math.round(x + width / 2), Math.round(y + height / 2)];
          return element.contains(document.elementFromPoint(...point)) ? point : undefined;
        },
        selector,
        text.source,
      );
    let point;
    const isSteady = async () => {
      const before = point;
      point = await centre();
      return point !== undefined && String(point) === String(before);
    };
    await expect.poll(isSteady, { intervals: [50], message: `${selector} ${text}` }).toBe(true);
    await this.page.mouse.click(...point);
  }

  press(name: string) {
    return this.click('button', new RegExp(`^${name}$`));
  }

  pick(name: string) {
    return this.click('[aria-label=Catalog] [role=option]', new RegExp(`^${name}`));
  }

  /** Replaces what the field holds. */
  async type(selector: string, text: string) {
    await this.click(selector);
    await this.chord('a');
    await this.page.keyboard.press('Backspace');
    await this.page.keyboard.type(text);
  }

  async chord(key) {
    const modifier = process.platform === 'darwin' ? 'Meta' : 'Control';
    await this.page.keyboard.down(modifier);
    await this.page.keyboard.press(key);
    await this.page.keyboard.up(modifier);
  }

  /** In the first element that matches. */
  sees(selector: string, text: string) {
    const read = () => this.page.evaluate((css) => document.querySelector(css)?.textContent ?? '', selector);
    return expect.poll(read).toContain(text);
  }

  async connect(address: string) {
    await this.type('[aria-label=Endpoint]', address);
    await this.press('Connect');
  }

  async call(tool: string) {
    await this.pick(tool);
    await this.press('Send');
  }

  async message(text: string) {
    await this.type(`${COMPOSER} textarea`, text);
    await this.press('Send');
  }

  async steer(text: string) {
    await this.type('[aria-label=Reply]', text);
    await this.press('Steer');
  }
}
