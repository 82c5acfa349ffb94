import { lazy, Suspense, type ReactElement } from 'react';
import { prettyPrint } from '../../core/json/text';
import type { Part } from '../../core/model/operations/content';
import { joined } from '../../core/model/phrases';
import { ExternalLink } from '../controls/external-link';
import { ErrorBoundary } from '../layout/error-boundary';
import styles from './part-list.module.css';
import { fileSize } from './units';

const Markdown = lazy(() => import('./markdown'));

/** Most tool output is not Markdown, and would lose its spacing to it. */
const LOOKS_LIKE_MARKDOWN = /^(#{1,4} |```)|\*\*\w|\]\(http/m;

/** Shows what a server said. None of it runs, and none of it fetches anything. */
export function PartList({ parts, isVerbatim }: { parts: Part[]; isVerbatim?: boolean }): ReactElement {
  return (
    <div className={styles.parts}>
      {parts.map((part, index) =>
        isVerbatim && part.type === 'text' ? (
          <p key={index}>{part.text}</p>
        ) : (
          <PartView key={index} part={part} />
        ),
      )}
    </div>
  );
}

function PartView({ part }: { part: Part }): ReactElement {
  switch (part.type) {
    case 'text':
      return <Text text={part.text} />;
    case 'data':
      return <pre className={styles.data}>{prettyPrint(part.json)}</pre>;
    case 'file':
      return <File {...part} />;
    case 'link':
      return (
        <p>
          {part.name && `${part.name}: `}
          <ExternalLink url={part.url} />
        </p>
      );
  }
}

function Text({ text }: { text: string }): ReactElement {
  const plain = <p>{text}</p>;
  if (!LOOKS_LIKE_MARKDOWN.test(text)) return plain;
  return (
    <ErrorBoundary fallback={() => plain}>
      <Suspense fallback={plain}>
        <div className={styles.markdown}>
          <Markdown text={text} />
        </div>
      </Suspense>
    </ErrorBoundary>
  );
}

/** A safe name to save a file under: no folder, and no character that could disguise its extension. */
const fileName = (name = ''): string => name.split(/[/\\]/).at(-1)!.replace(/\p{C}/gu, '_') || 'file';

function File({ mediaType, base64, name }: Extract<Part, { type: 'file' }>): ReactElement {
  const caption = joined(name, mediaType || 'a file', fileSize(base64));
  const family = /^(image|audio)\/[\w.+-]+$/.exec(mediaType)?.[1];
  const source = `data:${mediaType};base64,${base64}`;
  return (
    <figure className={styles.file}>
      {family === 'image' && <img src={source} alt={name ?? 'Sent by the server'} />}
      {/* oxlint-disable-next-line jsx-a11y/media-has-caption -- a server sends none */}
      {family === 'audio' && <audio src={source} controls preload="none" />}
      <figcaption>
        {caption} ·{' '}
        <a href={`data:application/octet-stream;base64,${base64}`} download={fileName(name)}>
          Save
        </a>
      </figcaption>
    </figure>
  );
}
