import { HIDDEN_REDIRECT } from '../../model/causes/redirects';
import type { Ending, Network, Piece } from './index';

export type Fetch = (request: Request) => Promise<Response>;

/** A reader that has fallen behind may get megabytes at once, and could not handle a Cancel while it reads them. */
const MAX_PIECE_BYTES = 65_536;

/** Sends through anything shaped like `fetch`, with the body streamed. */
export function fetchSender(fetchFunction: Fetch): Network['send'] {
  return async ({ method, url, headers, body, opaque, stopsAtRedirect, reusesPreflight }, signal) => {
    const response = await fetchFunction(
      new Request(url, {
        method,
        headers,
        body: body as BodyInit | undefined,
        signal,
        mode: opaque ? 'no-cors' : 'cors',
        redirect: stopsAtRedirect ? 'manual' : 'follow',
        // A cached answer would show something that the server did not just say. It turns off the cache of
        // preflights too.
        cache: reusesPreflight ? 'default' : 'no-store',
        credentials: 'omit',
        referrerPolicy: 'no-referrer',
      }),
    );
    const reader = response.body?.getReader();
    // A real fetch cancels its body on abort, but a handler that runs in this process does not.
    signal.addEventListener('abort', () => void reader?.cancel().catch(() => {}));
    let unread: Uint8Array | undefined;
    return {
      head: {
        status: response.status,
        statusText: response.type === 'opaqueredirect' ? HIDDEN_REDIRECT : response.statusText,
        headers: [...response.headers],
        redirectedTo: response.redirected ? response.url : undefined,
      },
      async read(): Promise<Piece | Ending> {
        if (!unread?.length) unread = (await reader?.read())?.value;
        const bytes = unread?.subarray(0, MAX_PIECE_BYTES);
        unread = unread?.subarray(MAX_PIECE_BYTES);
        return bytes ? { bytes } : {};
      },
    };
  };
}
