/** The build puts this class in place of every `Worker`, so that Monaco's are watched too: see vite.config.ts. */
export class WatchedWorker extends globalThis.Worker {
  constructor(url: string | URL, options?: WorkerOptions) {
    super(url, options);
    // A script that ran and threw gives an ErrorEvent. One that never came gives a bare event.
    this.addEventListener('error', (event) => event instanceof ErrorEvent || announceLostChunk());
    this.addEventListener('message', ({ data }) => data === LOST_CHUNK && announceLostChunk());
  }
}

/** Vite's event for a chunk or a style sheet that did not load. A worker posts its name. */
export const LOST_CHUNK = 'vite:preloadError';

const announceLostChunk = (): boolean => dispatchEvent(new Event(LOST_CHUNK));
