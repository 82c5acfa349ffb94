import type { Peer } from '../../http/sockets';
import { MEMBER_TOKEN } from '../access';

const DEADLINE_MS = 10_000;
const MAX_FAILURES = 3;

export const UNAUTHENTICATED = {
  code: -32000,
  message: 'Valid credentials are needed: send ws/Authenticate.',
  data: [
    {
      '@type': 'type.googleapis.com/google.rpc.ErrorInfo',
      reason: 'WS_UNAUTHENTICATED',
      domain: 'a2a-protocol.org',
      metadata: { schemes: 'bearer' },
    },
  ],
};

/** One socket's credentials. With no token to demand, all may pass, and the member token is the valid one. */
export class Gate {
  readonly #peer: Peer;
  readonly #demanded: string | undefined;
  readonly #valid: string;
  #failures = 0;
  isAuthenticated: boolean;

  constructor(peer: Peer, demanded: string | undefined) {
    this.#peer = peer;
    this.#demanded = demanded;
    this.#valid = demanded ?? MEMBER_TOKEN;
    this.isAuthenticated = peer.handshake.headers.authorization === `Bearer ${this.#valid}`;
    const deadline = setTimeout(
      () => this.isOpen || peer.socket.close(4001, 'Credentials needed'),
      DEADLINE_MS,
    );
    peer.socket.on('close', () => clearTimeout(deadline));
  }

  get isOpen(): boolean {
    return this.isAuthenticated || this.#demanded === undefined;
  }

  /** Answers ws/Authenticate. A failure leaves earlier credentials in force. */
  authenticate(credentials: Record<string, unknown> | undefined, reply: (outcome: object) => void): void {
    if (Object.keys(credentials ?? {}).join() !== 'bearer') {
      return reply({ error: { code: -32602, message: 'The only scheme is "bearer".' } });
    }
    if (credentials?.bearer === this.#valid) {
      this.isAuthenticated = true;
      return reply({ result: {} });
    }
    reply({ error: UNAUTHENTICATED });
    if (++this.#failures > MAX_FAILURES) this.#peer.socket.close(1008, 'Too many attempts');
  }
}
