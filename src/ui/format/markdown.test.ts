import { createElement } from 'react';
import { renderToStaticMarkup } from 'react-dom/server';
import { expect, it } from 'vitest';
import Markdown from './markdown';

it.each([
  ['&#x202e;a `\u202e` <b \u2067>', String.raw`\u202ea <code>\u202e</code> &lt;b \u2067&gt;`],
  ['[a](javascript:go)', '<span>a (javascript:go)</span>'],
  ['![a\u202e](data:text/html,b)', String.raw`<span>[image: a\u202e] (data:text/html,b)</span>`],
  ['<javascript:go>', '<span>javascript:go</span>'],
])('shows all of %j, as text', (text, html) => {
  expect(renderToStaticMarkup(createElement(Markdown, { text }))).toBe(`<p>${html}</p>`);
});
