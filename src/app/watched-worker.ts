/**
 * A worker that reports when its code fails to load. The build uses it for every `Worker`, Monaco's too: see
 * vite.config.ts.
 */
export class WatchedWorker extends globalThis.Worker {
  constructor(url: string | URL, options?: WorkerOptions) {
    super(url, options);
    // A script that threw gives an ErrorEvent, and one that failed to load gives a plain Event.
    this.addEventListener('error', (event) => event instanceof ErrorEvent || announceLostChunk());
    this.addEventListener('message', ({ data }) => data === LOST_CHUNK && announceLostChunk());
  }
}

/** Vite's event for a chunk or a style sheet that did not load. A worker posts this name as a message instead. */
export const LOST_CHUNK = 'vite:preloadError';

const announceLostChunk = (): boolean => dispatchEvent(new Event(LOST_CHUNK));
