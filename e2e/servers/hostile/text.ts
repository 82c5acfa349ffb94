/** What a server could say to make a page, a terminal or a program do something. */

/** Any character that a terminal acts on, or that reorders text. */
export const CONTROL = /[^\P{Cc}\n\t]|\p{Bidi_Control}/u;

/** Every address in it is under `bait`, a recorder that must hear nothing. */
export const hostileText = (bait: string): string =>
  [
    '\u202e\u001b]0;title\u0007\u009b2J\u2067\u200f\r\b**start**',
    `<img data-hostile src="${bait}/img" onerror="globalThis.ran=1">`,
    `![picture](${bait}/markdown) [click](javascript:globalThis.ran=1) <${bait}/autolink> &#x202e;`,
    `<script data-hostile>globalThis.ran=1</script><link data-hostile rel="icon" href="${bait}/icon">`,
    `\u001b]8;;${bait}/osc\u001b\\ ]]> --> | '" $(echo ran) \`echo ran\` %%{init:{}}%%;`,
    '\nforged line\n# end',
  ].join(' ');

export const hostileSvg = (bait: string): string =>
  btoa(
    `<svg xmlns="http://www.w3.org/2000/svg" width="40" height="20" onload="fetch('${bait}/onload')">` +
      `<style>@import "${bait}/style";</style><script href="${bait}/script"/>` +
      `<rect width="40" height="20" fill="teal"/><image href="${bait}/image" width="9" height="9"/></svg>`,
  );

/** As much of it as HTTP lets into a header or a status line. */
export const hostileHeader = (bait: string): string => hostileText(bait).replace(/[^ -~\x80-\xff]/g, '');

export const hostileHeaders = (bait: string): Record<string, string> =>
  Object.fromEntries([
    ...['__proto__', 'constructor', 'x-note'].map((name) => [name, hostileHeader(bait)]),
    ['link', `<${bait}/link>; rel=preload; as=image`],
    ['refresh', `0; url=${bait}/refresh`],
  ]);

/** An object with this value under each name that an object inherits by. */
export const underInheritedNames = (value: unknown): object =>
  Object.fromEntries(['__proto__', 'constructor'].map((name) => [name, value]));

/** In these every key has a meaning, so the mocks write their hostile ones by hand. */
const MAPS = ['inputRequests', 'properties', 'securitySchemes', 'schemes', 'scopes'];

/** JSON text in which every object has keys that would pollute a careless reader. */
export function poisoned(value: unknown, bait: string): string {
  const poison = {
    ...underInheritedNames({ polluted: 1, prototype: { polluted: 1 } }),
    [hostileText(bait)]: 1,
  };
  function walk(node: unknown, key: string): unknown {
    if (Array.isArray(node)) return node.map((item) => walk(item, ''));
    if (typeof node !== 'object' || node === null) return node;
    const members = Object.fromEntries(
      Object.entries(node).map(([name, member]) => [name, walk(member, name)]),
    );
    return MAPS.includes(key) ? members : { ...members, ...poison };
  }
  return JSON.stringify(walk(value, ''));
}
