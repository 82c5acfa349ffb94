import { inert } from '../../core/model/inert';

interface Props {
  children?: unknown;
  title?: unknown;
}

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
    const shown: Props = { ...(props as Props) };
    if (shown.children) shown.children = spelled(shown.children);
    if (shown.title && typeof type === 'string') shown.title = spelled(shown.title);
    return create(type, shown as never, ...rest);
  }) as Create;
}
