import { randomUUID } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';

/**
 * A link that redirects to the page and its token, and works once. A browser is started with its address as an
 * argument, which other users of the machine can read, so that address must not hold the token.
 */
export class LaunchLink {
  readonly #path = `/launch/${randomUUID()}`;
  #target: string | undefined;

  to(target: string): string {
    this.#target = target;
    return new URL(this.#path, target).href;
  }

  /** Returns whether the request was for this link. A second visit leads to the page without the token. */
  follow(request: IncomingMessage, response: ServerResponse): boolean {
    if (request.method !== 'GET' || request.url !== this.#path) return false;
    response.writeHead(303, { Location: this.#target ?? '/', 'Cache-Control': 'no-store' }).end();
    this.#target = undefined;
    return true;
  }
}
