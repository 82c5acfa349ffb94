import { Agent, type ClientRequest } from 'node:http';
import type { Duplex } from 'node:stream';
import type { Dialer } from '../network/dial/dialer';
import { basicCredentials } from '../network/dial/proxies';

/** Node has this method, but its types do not. */
type WithRequests = Agent & { addRequest(request: ClientRequest, options: object): void };

/** An agent for a library that sends with `node:http`, so that it gets the dialer's proxies and certificates. */
export function dialingAgent(dialer: Dialer, url: URL, timeoutMs: number): Agent {
  const proxy = dialer.forwarderTo(url);
  // Some proxies close after each answer without saying so.
  const agent = new Agent({ keepAlive: !proxy }) as WithRequests;
  const addRequest = agent.addRequest.bind(agent);
  return Object.assign(agent, {
    protocol: url.protocol,
    defaultPort: url.protocol === 'https:' ? 443 : 80,
    createConnection(_options: object, done: (error: Error | null, socket?: Duplex) => void): void {
      const signal = AbortSignal.timeout(timeoutMs);
      const opening = proxy ? dialer.openProxy(proxy, signal) : dialer.open(url, signal);
      opening.then((socket) => done(null, socket), done);
    },
    addRequest(request: ClientRequest, options: object): void {
      const credentials = proxy && basicCredentials(proxy);
      if (proxy) request.path = url.origin + request.path;
      if (credentials) request.setHeader('Proxy-Authorization', credentials);
      addRequest(request, options);
    },
  });
}
