import { createElement } from 'react';
import { renderToStaticMarkup } from 'react-dom/server';
import { expect, it } from 'vitest';
import { PartList } from './part-list';

it.each([1, 2, 3, 70])('gives the size of a file of %i bytes, padded or not', (size) => {
  for (const encoding of ['base64', 'base64url']) {
    const parts = [{ type: 'file', mediaType: 'text/plain', base64: Buffer.alloc(size).toString(encoding) }];
    expect(renderToStaticMarkup(createElement(PartList, { parts }))).toContain(`text/plain · ${size} B`);
  }
});
