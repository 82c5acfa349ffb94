import { expect } from '../support/fixtures';

/**
 * Points at `text` until the editor's hover opens, and gives that. One move is not enough: if Monaco redraws the
 * line while it handles the move, it takes the pointer to have left the editor.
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
