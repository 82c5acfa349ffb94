import type { ReactElement, ReactNode } from 'react';

/** A link to an address that a server gave. Anything but http and https stays text. */
export function ExternalLink({ url, children }: { url: string; children?: ReactNode }): ReactElement {
  if (!/^https?:\/\//i.test(url))
    return (
      <span>
        {children && url && children !== url ? (
          <>
            {children} ({url})
          </>
        ) : (
          (children ?? url)
        )}
      </span>
    );
  return (
    <a href={url} title={url} target="_blank" rel="noopener noreferrer">
      {children ?? url}
    </a>
  );
}
