import { createHmac } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { RESUME_PATH, sealToken, type Ticket } from '../../../core/relay/ticket';

const LIFETIME_MS = 7 * 24 * 3600_000;

/** The companion's half of src/core/relay/ticket.ts. */
export class Tickets {
  /** The user's, from the home folder. Only the companion that taps join has it. */
  secret: string | undefined;
  readonly #token: string;

  constructor(token: string) {
    this.#token = token;
  }

  /** A ticket is good for one port, so that whoever takes that port cannot pass on the answer of a companion on another. */
  issue(port: number | undefined, issued = Date.now()): Ticket | undefined {
    if (this.secret === undefined) return undefined;
    return { issued, key: createHmac('sha256', this.secret).update(`${port} ${issued}`).digest('base64') };
  }

  /** Returns whether the request was for the token. Its Origin has passed the guard. */
  redeem({ url = '', socket, headers }: IncomingMessage, response: ServerResponse): boolean {
    if (!url.startsWith(`${RESUME_PATH}?`)) return false;
    const query = new URLSearchParams(url.slice(RESUME_PATH.length));
    const issued = Number(query.get('issued'));
    const ticket = Date.now() - issued < LIFETIME_MS && this.issue(socket.localPort, issued);
    response.setHeader('Cache-Control', 'no-store');
    if (headers.origin) response.setHeader('Access-Control-Allow-Origin', headers.origin);
    if (ticket)
      void sealToken(this.#token, ticket, query.get('nonce') ?? '').then((sealed) => response.end(sealed));
    else response.writeHead(204).end();
    return true;
  }
}
