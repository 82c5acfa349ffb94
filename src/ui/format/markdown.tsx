import type { ReactElement } from 'react';
import ReactMarkdown, { type Components } from 'react-markdown';
import { inert } from '../../core/model/inert';
import { ExternalLink } from '../controls/external-link';

const COMPONENTS: Components = {
  a: ({ href, children }) => <ExternalLink url={href ?? ''}>{children}</ExternalLink>,
  // Loading an image would tell its host that the text was read.
  img: ({ src, alt }) => <ExternalLink url={src ?? ''}>[image: {alt || src}]</ExternalLink>,
};

interface TreeNode {
  value?: string;
  children?: TreeNode[];
}

/** Escapes control characters. It runs after parsing, since an entity can stand for one too. */
function escapeControls(node: TreeNode): void {
  node.value &&= inert(node.value);
  node.children?.forEach(escapeControls);
}

const PLUGINS = [() => escapeControls];

/** The default blanks an unsafe address. ExternalLink shows it as text. */
const unchanged = (url: string): string => url;

export default function Markdown({ text }: { text: string }): ReactElement {
  return (
    <ReactMarkdown components={COMPONENTS} rehypePlugins={PLUGINS} urlTransform={unchanged}>
      {text}
    </ReactMarkdown>
  );
}
