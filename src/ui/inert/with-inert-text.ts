import { inert } from '../../core/model/inert';

/** The attributes whose text is shown or read aloud. */
const TEXT_ATTRIBUTES = ['title', 'placeholder', 'alt', 'aria-label'];

const escaped = (node: unknown): unknown =>
  typeof node === 'string' ? inert(node) : Array.isArray(node) ? node.map(escaped) : node;

/**
 * Wraps a JSX factory so that control and bidirectional characters in text are shown as escapes. React escapes
 * markup, but not these. Nearly any text may quote a server, so all JSX is compiled to pass through here (see
 * vite.config.ts). A field's value is left as it will be sent.
 */
export function withInertText<Create extends (type: never, props: never, ...rest: never[]) => unknown>(
  create: Create,
): Create {
  return ((type: never, props: never, ...rest: never[]) => {
    const shown: Record<string, unknown> = { ...(props as object) };
    if (shown.children) shown.children = escaped(shown.children);
    if (typeof type === 'string') for (const name of TEXT_ATTRIBUTES) shown[name] &&= escaped(shown[name]);
    return create(type, shown as never, ...rest);
  }) as Create;
}
