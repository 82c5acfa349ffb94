import { inert } from '../../core/model/inert';

/** The attributes that are shown or spoken. */
const WORDED = ['title', 'placeholder', 'alt', 'aria-label'];

const spelled = (node: unknown): unknown =>
  typeof node === 'string' ? inert(node) : Array.isArray(node) ? node.map(spelled) : node;

/**
 * React keeps markup out of text, but not a character that reorders it. Nearly any text may quote a server, so all JSX
 * is compiled to pass through here (see vite.config.ts). A field's value stays as it will be sent.
 */
export function withInertText<Create extends (type: never, props: never, ...rest: never[]) => unknown>(
  create: Create,
): Create {
  return ((type: never, props: never, ...rest: never[]) => {
    const shown: Record<string, unknown> = { ...(props as object) };
    if (shown.children) shown.children = spelled(shown.children);
    if (typeof type === 'string') for (const name of WORDED) shown[name] &&= spelled(shown[name]);
    return create(type, shown as never, ...rest);
  }) as Create;
}
