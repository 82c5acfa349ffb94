import type { ReactElement } from 'react';
import ReactMarkdown, { type Components } from 'react-markdown';
import { ExternalLink } from './external-link';

const COMPONENTS: Components = {
  a: ({ href, children }) => <ExternalLink url={href ?? ''}>{children}</ExternalLink>,
  // Loading an image would tell its host that the text was read.
  img: ({ src, alt }) => <ExternalLink url={src ?? ''}>[image: {alt || src}]</ExternalLink>,
};

export default function Markdown({ text }: { text: string }): ReactElement {
  return <ReactMarkdown components={COMPONENTS}>{text}</ReactMarkdown>;
}
