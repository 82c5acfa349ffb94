import { readdirSync, statSync } from 'node:fs';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import sirv from 'sirv';

/** Relative to the bundled command. */
const SITE = '../web';
const ASSETS = '/assets/';
/** A page that has fetched nothing for this long has left. */
const IDLE_MS = 1000;
const POLL_MS = 20;

/** Serves the built page. The page fetches every asset into the browser's cache, so that it still works once we exit. */
export class Site {
  readonly #folder = fileURLToPath(new URL(SITE, import.meta.url));
  #files: ReturnType<typeof sirv> | undefined;
  /** The assets that the latest page has yet to fetch. */
  #unfetched = new Set<string>();
  #lastFetchAt = 0;

  serve(request: IncomingMessage, response: ServerResponse): void {
    this.#lastFetchAt = performance.now();
    if (request.url === ASSETS) {
      const paths = readdirSync(this.#folder + ASSETS).map((name) => ASSETS + name);
      // The editor and the tokenizer take megabytes, so they come last.
      const sizes = new Map(paths.map((path) => [path, statSync(this.#folder + path).size]));
      paths.sort((a, b) => sizes.get(a)! - sizes.get(b)!);
      this.#unfetched = new Set(paths);
      response.writeHead(200, { 'Content-Type': 'application/json', 'Cache-Control': 'no-store' });
      return void response.end(JSON.stringify(paths));
    }
    response.on('finish', () => this.#unfetched.delete(request.url!));
    this.#files ??= sirv(this.#folder, { etag: true, setHeaders });
    this.#files(request, response);
  }

  /** Resolves once the page has all of its assets, or has left. */
  async cached(): Promise<void> {
    while (this.#unfetched.size > 0 && performance.now() - this.#lastFetchAt < IDLE_MS) await sleep(POLL_MS);
  }
}

function setHeaders(response: ServerResponse, path: string): void {
  // An asset's name has a hash of its content.
  const caching = path.startsWith(ASSETS) ? 'max-age=31536000, immutable' : 'no-cache';
  const framing = path === '/app-sandbox.html' ? 'SAMEORIGIN' : 'DENY';
  response.setHeader('Cache-Control', caching).setHeader('X-Frame-Options', framing);
}
