import { expect } from '../support/fixtures';

/**
 * Opens the editor's hover over `text`, and gives it. The pointer keeps moving, as a hand's does: a move that makes
 * Monaco redraw its line, as when colours are due, counts as leaving the editor.
 */
export async function hoverOver(text) {
  const hover = text.page().locator('.monaco-hover:visible').first();
  await expect
    .poll(async () => {
      await text.hover();
      return hover.isVisible();
    })
    .toBe(true);
  return hover;
}
