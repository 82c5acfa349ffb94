import type { Network } from './ports';

export type Fetch = (request: Request) => Promise<Response>;

/** Sends through anything shaped like `fetch`, with the body streamed. */
export function fetchSender(fetchFunction: Fetch): Network['send'] {
  return async ({ method, url, headers, body, opaque }, signal) => {
    const response = await fetchFunction(
      new Request(url, {
        method,
        headers,
        body,
        signal,
        mode: opaque ? 'no-cors' : 'cors',
        // A cached answer would show something that the server did not just say.
        cache: 'no-store',
        credentials: 'omit',
        referrerPolicy: 'no-referrer',
      }),
    );
    const reader = response.body?.getReader();
    // A real fetch does this itself; a handler called in process has to be told.
    signal.addEventListener('abort', () => void reader?.cancel().catch(() => {}));
    return {
      status: response.status,
      statusText: response.statusText,
      headers: [...response.headers],
      redirectedTo: response.redirected ? response.url : undefined,
      read: async () => (await reader?.read())?.value,
    };
  };
}
