import { hostOf, originOf, webUrl } from '../../core/net/address';
import type { HttpResponse, Network } from '../../core/net/ports/index';
import { fingerprintOf, type Command } from './child';
import { sendHttp } from './http';
import { sendSocket } from './socket';
import { sendStdio } from './stdio';

interface Reach {
  /** By name. They come from our own arguments and config file, and from nowhere else. */
  commands?: Map<string, Command>;
  listenForPushes?: (signal: AbortSignal) => HttpResponse;
}

/** The network outside a browser. No CORS binds it, so it dials only the origins that it was told to trust. */
export function nodeNetwork({ commands, listenForPushes }: Reach = {}): Required<
  Omit<Network, 'pageOrigin'>
> {
  const trusted = new Set<string>();
  return {
    route: 'direct',
    blindSpots: [],
    slots: () => Infinity,
    trust: (url) => trusted.add(originOf(url)),

    async send(request, signal) {
      const { url, channel } = request;
      if (channel === 'webhook' && listenForPushes) return listenForPushes(signal);
      if (channel === 'stdio') {
        const address = new URL(url);
        const name = hostOf(address);
        const command = commands?.get(name);
        if (!command)
          throw new Error(`The companion was given no command named “${name}”, and takes none from a page`);
        if (address.hash && address.hash !== fingerprintOf(command))
          throw new Error(`The companion now runs “${name}” with other arguments, or in another folder`);
        return sendStdio(command, signal);
      }
      if (!webUrl(url)) throw new Error('only http, https, ws and wss addresses are dialled');
      if (!trusted.has(originOf(url))) throw new Error(`you have not named or confirmed ${originOf(url)}`);
      return channel === 'websocket' ? sendSocket(request, signal) : sendHttp(request, signal);
    },
  };
}
