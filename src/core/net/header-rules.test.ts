import { describe, expect, it } from 'vitest';
import { whyBrowserRefuses, checkHeaders } from './header-rules';

describe('a header', () => {
  it.each([
    ['X Key', 'a', /not a valid header name/],
    ['X-Key', 'a\nb', /line break/],
    ['X-Key', '€', /cannot carry/],
  ])('%j: %j is refused', (name, value, reason) =>
    expect(() => checkHeaders([[name, value]])).toThrow(reason),
  );

  it('is known to be one that a page may not set', () => {
    expect(
      whyBrowserRefuses([
        ['X-Key', '1'],
        ['Cookie', 'a=b'],
      ]),
    ).toBe('A browser does not let a page set the Cookie header.');
    expect(whyBrowserRefuses([['Sec-WebSocket-Protocol', 'mcp']])).toBeUndefined();
  });
});
